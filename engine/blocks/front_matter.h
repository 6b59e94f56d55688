/* What a notebook's front matter means. */
#pragma once

#include "base/mistakes.h"
#include "blocks/option.h"

/* The options that it may hold, besides `params` and `execute`. */
extern const Option front_matter_options[];

/* A record of those options. Keys that are no slip for one of them belong to other tools, and are ignored. */
Value *front_matter_read(const Setting *front_matter, Mistakes *mistakes);

/* A record of the parameters. RECORDED and GIVEN override them, in that order: each is NULL, or a record of
 * text from a command line. What is recorded and no longer fits is dropped, since it is nobody's mistake. */
Value *front_matter_params(const Setting *front_matter, const Value *recorded, const Value *given,
                           Mistakes *mistakes);

/* VALUE as a command finds it in its environment: a number in base units, a list with spaces between. */
char *value_for_environment(const Value *value);
