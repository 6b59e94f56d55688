#include "model/statistics.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a;
    double y = *(const double *)b;
    return (x > y) - (x < y);
}

void statistics_sort(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
}

double statistics_mean(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / count;
}

double statistics_stddev(const double *values, size_t count) {
    double mean = statistics_mean(values, count);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return count > 1 ? sqrt(squares / (count - 1)) : NAN;
}

static double between(double low, double high, double part) {
    return part == 0 || low == high ? low : low + part * (high - low);
}

double statistics_quantile(const double *sorted, size_t count, double fraction) {
    double position = fraction * (count - 1);
    size_t below = (size_t)position;
    return between(sorted[below], sorted[MIN(below + 1, count - 1)], position - below);
}

/* A resample is never built. The k-th smallest of n uniform draws is Beta(k, n + 1 - k), and the next is the
 * least of the n - k draws above it; as indexes into SORTED they give the resample's quantile in constant
 * time. */
double *bootstrap_quantile(const double *sorted, size_t count, double fraction, Random *random) {
    double position = fraction * (count - 1);
    size_t rank = (size_t)position + 1;
    double *replicates = g_new(double, REPLICATES);
    for (size_t i = 0; i < REPLICATES; i++) {
        double draw = random_beta(random, rank, count + 1 - rank);
        double next = draw;
        if (rank < count)
            next += (1 - draw) * (1 - pow(random_uniform(random), 1.0 / (count - rank)));
        replicates[i] = between(sorted[MIN((size_t)(draw * count), count - 1)],
                                sorted[MIN((size_t)(next * count), count - 1)], position - (rank - 1));
    }
    return replicates;
}
