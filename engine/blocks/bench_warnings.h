/* Reasons to doubt a bench, each with its remedy. */
#pragma once

#include "blocks/display.h"

/* The result's detail `others` is the share of the machine that other programs used meanwhile. */
void bench_add_warnings(const Outcome *outcome, Display *display);
