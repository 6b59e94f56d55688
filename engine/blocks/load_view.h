/* Shows a `load` block: its table, its latencies, Little's law, and what casts doubt on it. */
#pragma once

#include "blocks/display.h"

/* Fields of its value: tables with a `count` for each `latency` or `status` of each trial. */
#define LOAD_LATENCIES "latencies"
#define LOAD_STATUSES "statuses"
/* A detail of its result. */
#define LOAD_FIRST_FAULT "first_fault"

bool load_present(const Outcome *outcome, Display *display, GError **error);
