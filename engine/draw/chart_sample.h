/* The observations behind points of a chart: their runs if they were measured repeatedly, or else their
 * values. */
#pragma once

#include "draw/chart_data.h"

typedef struct {
    double *values; /* sorted */
    double *ranks;  /* of binned rows: the count up to and including each value; otherwise NULL */
    size_t length;
    double count; /* of observations */
} Sample;

/* Gaps, and binned rows that count nothing, are left out. */
Sample sample_of(const Point *points, size_t length, bool binned);
void sample_clear(Sample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

/* How many observations the first LENGTH values stand for. */
double sample_rank(const Sample *sample, size_t length);
/* The value below which FRACTION of a sample that is not empty lies, as percentile() gives it. */
double sample_quantile(const Sample *sample, double fraction);

/* Equal parts of an axis: on a logarithmic one, each is the same factor wide. */
typedef struct {
    double start, width; /* of the value, or of its logarithm */
    int count;
    bool logarithmic;
} Bins;

/* At most about MOST bins with round edges, which cover the range of AXIS. */
Bins bins_over(const Axis *axis, int most);
double bins_edge(const Bins *bins, int index);
/* -1 if VALUE lies in none. */
int bins_find(const Bins *bins, double value);
