/* How a program scales: speedup, efficiency, and the fits of Amdahl's law and the USL. */
#pragma once

#include "model/table.h"

/* The field of a table measured here that says how many processors its commands could use. */
#define SCALING_PROCESSORS "processors_available"
/* The column of `points` that is true beyond them. */
#define SCALING_BEYOND "beyond_cores"

typedef struct {
    const Table *table;
    const char *n, *measure; /* columns of TABLE */
    const char *by;          /* a column that tells programs apart, or NULL */
    bool is_time;            /* or else MEASURE is a throughput */
    double cores;            /* may be infinite */
} Scaling;

/* A table with a row of fitted values for each program. Its field `points` is a table of speedups, `curves`
 * one of the fitted speedups, and `verdicts` a list of sentences. */
Value *scaling_analyse(const Scaling *scaling, GError **error);
/* An open stand-in for that. */
Value *scaling_stand_in(const Scaling *scaling);

/* What limits a program, from its row of FITS and its POINTS, which are in order of n. */
char *scaling_verdict(const Scaling *scaling, const Value *fits, const Table *points);
