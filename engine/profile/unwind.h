/* From a snapshot of a thread to a stack in a profile. */
#pragma once

#include "model/profile.h"
#include "profile/family.h"
#include "profile/hotspots.h"

typedef enum { UNWIND_DWARF, UNWIND_FRAME_POINTERS, UNWIND_NONE } Unwinding;

/* As a profile's `method` names it. */
const char *unwinding_method(Unwinding unwinding);

/* Adds the stack of SNAPSHOT, taken in SPACE, to PROFILE above a frame for PROCESS_NAME, and returns its top
 * node without giving it any weight. A stack that does not reach its root stands on "[cut]" and sets *CUT. */
uint32_t unwind_into(Profile *profile, const char *process_name, const Space *space, const Snapshot *snapshot,
                     bool *cut);
/* Likewise for a SAMPLE of PROCESS, with its kernel and JIT frames. Only DWARF can tell that a stack is cut.
 * The sample is also counted in HOTSPOTS, unless that is NULL. */
uint32_t unwind_sample(Profile *profile, const Member *process, const Event *sample, Unwinding unwinding,
                       Hotspots *hotspots, bool *cut);

/* Adds the frames of a stack that was unwound elsewhere above NODE, and returns the top one. SITES start with
 * the innermost. */
uint32_t unwind_add_sites(Profile *profile, uint32_t node, const Site *const *sites, size_t count, bool cut);
