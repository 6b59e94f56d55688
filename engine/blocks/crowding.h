/* What other programs did to a block's times. A comparison with another block allows for it. */
#pragma once

#include "blocks/execution.h"
#include "measure/contention.h"

/* Whether BLOCK times commands, and can show or give those times. */
bool crowding_matters(const Block *block);
/* Whether RESULT took long enough for the kernel's counts to tell. */
bool crowding_can_show(const Result *result);

/* RESULT was measured by ORIGIN, from BEFORE to AFTER. Sets the `crowding` of its times, and its detail
 * `others`: the share of the machine that other programs used. */
void crowding_note(Result *result, const char *origin, Contention before, Contention after);
