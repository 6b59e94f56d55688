/* A profile block's `annotate`: chosen functions by line and by instruction. */
#pragma once

#include "blocks/display.h"
#include "blocks/execution.h"
#include "profile/hotspots.h"

/* Gives the stand-in PROFILE the empty tables `lines` and `instructions`. */
void profile_annotate_stand_in(Value *profile);
/* Gives those tables to RESULT's value, which is the profile of HOTSPOTS. Any block can show a value, so they
 * hold no solutions; where there are some, the full tables go in the details. */
void profile_annotate_record(const Outcome *outcome, const Execution *execution, const Hotspots *hotspots,
                             Result *result);
void profile_annotate_present(const Outcome *outcome, Display *display);
