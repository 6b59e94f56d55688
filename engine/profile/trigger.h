/* What sets off a sample, and the perf event that does so. */
#pragma once

#include "profile/target.h"

#include <stdint.h>

/* What sets off a sample: every PERIOD occurrences of a perf event. */
typedef struct {
    uint32_t type;
    uint64_t config, period;
    bool in_kernel_too;
} Trigger;

/* CPU time, in nanoseconds. */
Trigger trigger_every_ns(uint64_t period_ns);
/* The time between samples; a guess unless a clock sets them off. */
uint64_t trigger_spacing_ns(Trigger trigger);

/* Opens the event for one THREAD of TARGET (-1 for all) on one PROCESSOR, to fill a ring of RING_BYTES. On
 * failure it returns -1, errno is the cause, and ERROR gives the remedy. */
int trigger_open(Trigger trigger, Target target, pid_t thread, int processor, size_t ring_bytes,
                 GError **error);
/* Whether this user may sample that kind of target so. */
bool trigger_permitted(Trigger trigger, TargetKind kind, GError **error);
