/* Reasons to doubt a bench, each with its remedy. */
#pragma once

#include "blocks/display.h"

void bench_add_warnings(const Outcome *outcome, Display *display);
