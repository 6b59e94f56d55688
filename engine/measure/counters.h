/* Counts performance events in the runs of a command, in user mode, with all its threads and children. */
#pragma once

#include "model/value.h"

#include <sys/types.h>

/* The column that says for how much of a run the least-counted event had a counter. */
#define COUNTERS_COVERAGE "counted"

typedef struct Counters Counters;

/* NAMES are perf's, and end with NULL; the error is that one is unknown. With none, it counts cycles and
 * instructions if this machine can, and otherwise nothing. */
Counters *counters_new(const char *const *names, GError **error);
void counters_free(Counters *counters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counters, counters_free)

/* Counts the next command that LAUNCHER starts. */
void counters_attach(Counters *counters, pid_t launcher);
/* Ends counting. Gives a record with a number, or the reason for none, for each event and each ratio. */
Value *counters_take(Counters *counters);
/* A record with the same fields, pending. */
Value *counters_stand_in(const Counters *counters);

/* What reading an event's descriptor gives. */
typedef struct {
    uint64_t count, enabled_ns, running_ns;
} CounterReading;

/* The whole count of an event from its READINGS, one for each kind of core, or NaN if it never had a counter.
 * *COVERAGE is the share of the time that it had one. */
double counter_estimate(const CounterReading *readings, size_t count, double *coverage);
/* The types (uint32_t) of the kinds of core under DEVICES, a folder like /sys/bus/event_source/devices. A
 * processor whose cores are all alike gives the one type 0. */
GArray *counter_core_types(const char *devices);
/* Adds ipc and the miss rates whose two events are in the record COUNTS. */
void counter_add_ratios(Value *counts);
