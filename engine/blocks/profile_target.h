/* The options that point a profile at something other than its own command. */
#pragma once

#include "blocks/evaluation.h"
#include "profile/target.h"

extern const Option profile_target_options[];

/* Fails, with a place, unless the options and the body name one thing to observe and say for how long. */
bool profile_target_check(const Outcome *outcome, const Scope *scope, GError **error);
/* For a block that is about to execute. */
bool profile_target_find(const Outcome *outcome, const Execution *execution, Target *target, GError **error);
/* Infinite if none is given. */
double profile_target_duration_s(const Outcome *outcome);
