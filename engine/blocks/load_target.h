/* The target on a line of a `load` block: a URL, or the name of a service with an optional path. */
#pragma once

#include "blocks/trials.h"
#include "net/http_target.h"

/* Finds what is wrong with TEXT as far as that can be known without running. */
bool load_target_check(const char *text, const Scope *scope, GError **error);
/* Fails if it is known without running that the command line does not allow TEXT. OPTIONS are the block's. */
bool load_target_admit(const char *text, const Value *options, const Plan *plan, GError **error);

/* The name of the service that TEXT starts with, as NAME or as $NAME_url; or NULL. Borrowed from PLAN. */
const char *load_target_service(const char *text, const Plan *plan);

/* TRIAL's target, if it is allowed. May fail with RESULT's state set to skipped. */
HttpTarget *load_target_resolve(const Trial *trial, const Execution *execution, Result *result,
                                GError **error);
