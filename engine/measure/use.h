/* The USE method (Brendan Gregg): the utilization, saturation and errors of each resource while a block runs,
 * and a verdict on what held the block's own processes back. */
#pragma once

#include "measure/census.h"
#include "measure/resources.h"
#include "model/value.h"

typedef struct {
    double time_s; /* since the start */
    ResourceTotals machine;
    Headcount own; /* with the largest process so far */
} UseSample;

typedef struct {
    GArray *samples;         /* of UseSample: at least the start and the end */
    size_t seen[ACTIVITIES]; /* how many looks found the processes in each state */
    double ran_s, queued_s;  /* the sums of those in each look's Headcount */
    double runs_s;           /* the time from the beginning of each run to its end */
    double cost_s;           /* the sampler's own CPU time */
} UseLog;

enum { MOST_USE_SAMPLES = 512 };

/* Appends SAMPLE. A full log first loses every other sample, which leaves totals and peaks of memory right.
 */
void use_log_add(UseLog *log, const UseSample *sample);

/* A table with a row for each resource, and the fields that docs/resources.md lists. */
Value *use_value(const UseLog *log);

typedef struct UseSampler UseSampler;

/* Samples the machine, on a thread of its own. */
UseSampler *use_start(void);
/* From one call to the other, the processes under LAUNCHER are the block's own. */
void use_begin_run(UseSampler *sampler, pid_t launcher);
void use_end_run(UseSampler *sampler);
/* Frees SAMPLER, and gives the use_value of its log. */
Value *use_finish(UseSampler *sampler);
