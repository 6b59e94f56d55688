/* Profiles for tests, written as text. */
#pragma once

#include "model/profile.h"

/* From lines such as "@app;main;~parse 30", in milliseconds with a sample each. "@" marks a process and "~"
 * an inlined frame. */
Profile *stacks_parse(const char *lines);
/* A single stack of DEPTH frames, with a weight of 1 at each. */
Profile *stacks_deep(uint32_t depth);
