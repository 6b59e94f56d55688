/* Unwinding from a snapshot that lacks the frame pointer. */
#pragma once

#include "profile/space.h"

/* If the stack of SNAPSHOT cannot be unwound without the frame pointer, finds the value that it must have.
 * Where none fits, SNAPSHOT stays as it is. */
void frame_pointer_recover(const Space *space, Snapshot *snapshot);
