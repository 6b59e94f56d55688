/* From a snapshot of a thread to a stack in a profile. */
#pragma once

#include "model/profile.h"
#include "profile/hotspots.h"
#include "profile/space.h"

/* Adds the stack of SNAPSHOT, taken in SPACE, to PROFILE above a frame for PROCESS_NAME, and returns its top
 * node without giving it any weight. A stack that does not reach its root stands on "[cut]" and sets *CUT.
 * The sample is also counted in HOTSPOTS, unless that is NULL. */
uint32_t unwind_into(Profile *profile, const char *process_name, const Space *space, const Snapshot *snapshot,
                     Hotspots *hotspots, bool *cut);
