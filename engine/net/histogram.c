#include "net/histogram.h"

#include <glib.h>
#include <math.h>

enum { BINS_PER_OCTAVE = 1 << HISTOGRAM_PRECISION_BITS, GROUPS_IN_REST = 50 };

static size_t bin_of(int64_t value_ns) {
    uint64_t value = (uint64_t)CLAMP(value_ns, 0, (INT64_C(1) << HISTOGRAM_RANGE_BITS) - 1);
    size_t dropped_bits = g_bit_storage(value | BINS_PER_OCTAVE) - 1 - HISTOGRAM_PRECISION_BITS;
    return dropped_bits * BINS_PER_OCTAVE + (value >> dropped_bits);
}

/* The largest value that BIN can hold. */
static int64_t bin_top_ns(const Histogram *histogram, size_t bin) {
    size_t dropped_bits = MAX(bin / BINS_PER_OCTAVE, 1) - 1;
    int64_t top_ns = (int64_t)((bin - dropped_bits * BINS_PER_OCTAVE + 1) << dropped_bits) - 1;
    return MIN(top_ns, histogram->max_ns);
}

void histogram_add(Histogram *histogram, int64_t value_ns, uint64_t times) {
    histogram->bins[bin_of(value_ns)] += times;
    histogram->count += times;
    histogram->sum_ns += (double)value_ns * (double)times;
    histogram->max_ns = MAX(histogram->max_ns, value_ns);
}

void histogram_merge(Histogram *histogram, const Histogram *other) {
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++)
        if (other->bins[bin]) /* pages that are never written take no memory */
            histogram->bins[bin] += other->bins[bin];
    histogram->count += other->count;
    histogram->sum_ns += other->sum_ns;
    histogram->max_ns = MAX(histogram->max_ns, other->max_ns);
}

int64_t histogram_quantile_ns(const Histogram *histogram, double fraction) {
    /* The allowance keeps a product that should be whole from being rounded up to the next rank. */
    uint64_t rank = (uint64_t)fmax(1, ceil(fraction * (double)histogram->count - 1e-6));
    size_t bin = 0;
    for (uint64_t seen = histogram->bins[0]; seen < rank && bin + 1 < HISTOGRAM_BINS;)
        seen += histogram->bins[++bin];
    return bin_top_ns(histogram, bin);
}

void histogram_summarize(const Histogram *histogram,
                         void (*visit)(int64_t value_ns, uint64_t count, void *data), void *data) {
    uint64_t rest = histogram->count, group = 0;
    size_t last = 0;
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++) {
        if (!histogram->bins[bin])
            continue;
        if (group && group + histogram->bins[bin] > rest / GROUPS_IN_REST) {
            visit(bin_top_ns(histogram, last), group, data);
            rest -= group;
            group = 0;
        }
        group += histogram->bins[bin];
        last = bin;
    }
    if (group)
        visit(bin_top_ns(histogram, last), group, data);
}
