/* What cachegrind and callgrind count, under one set of names for their files and for their summaries. */
#pragma once

#include "model/value.h"
#include "readers/input.h"

/* The name for one of valgrind's events: "instructions" for Ir, "d1_read_misses" for D1mr. */
char *simulation_event_name(const char *event);
/* Adds the sums and rates, such as d1_misses and d1_miss_rate, that follow from the record COUNTS. */
void simulation_derive(Value *counts);

/* The summary that valgrind prints on standard error, as a record. */
bool simulation_has_summary(const char *head);
Value *simulation_read_summary(Input *input, GError **error);
