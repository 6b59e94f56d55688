/* Counts latencies in fixed memory. Each power of two is cut into 1,024 equal bins, so a value keeps three
 * digits, as in Gil Tene's HdrHistogram. It holds no pointers, and all zeros is an empty one. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    HISTOGRAM_PRECISION_BITS = 10,
    HISTOGRAM_RANGE_BITS = 43, /* over two hours; anything longer falls in the last bin */
    HISTOGRAM_BINS = (HISTOGRAM_RANGE_BITS - HISTOGRAM_PRECISION_BITS + 1) << HISTOGRAM_PRECISION_BITS,
};

typedef struct {
    uint64_t count;
    double sum_ns;
    int64_t max_ns;
    uint64_t bins[HISTOGRAM_BINS];
} Histogram;

void histogram_add(Histogram *histogram, int64_t value_ns, uint64_t times);
void histogram_merge(Histogram *histogram, const Histogram *other);

/* The least value that FRACTION of all do not exceed. HISTOGRAM must not be empty. */
int64_t histogram_quantile_ns(const Histogram *histogram, double fraction);

/* Calls VISIT for a few hundred groups of neighbouring values, in rising order, with the largest of each. A
 * group of several bins holds at most 2% of the values from there on, so the tail keeps its detail. */
void histogram_summarize(const Histogram *histogram,
                         void (*visit)(int64_t value_ns, uint64_t count, void *data), void *data);
