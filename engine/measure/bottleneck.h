/* What held a block back, judged from its own processes so that other work on the machine does not count. */
#pragma once

#include "model/value.h"

typedef struct {
    double wall_s, user_s, system_s;
    double minor_faults, major_faults, largest_rss_bytes;
    size_t runnable, blocked, asleep; /* looks that found them in each state (measure/census.h) */
    double ran_s, queued_s; /* the lives so far of the threads found runnable, summed over the looks */
    double memory_stall_s;  /* of the whole machine; NaN if unknown */
} Symptoms;

/* Gives VALUE the fields verdict and evidence, and the shares running, queued, blocked and asleep. */
void bottleneck_judge(const Symptoms *symptoms, Value *value);
