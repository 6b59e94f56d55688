#include "draw/chart_sample.h"

#include "draw/chart_ticks.h"
#include "model/statistics.h"

#include <math.h>

static Sample sample_of_bins(const Point *points, size_t length) {
    g_autoptr(GArray) bins = g_array_new(FALSE, FALSE, sizeof(Point));
    for (size_t i = 0; i < length; i++)
        if (!isnan(points[i].y) && points[i].weight > 0)
            g_array_append_vals(bins, &(Point){.x = points[i].y, .weight = points[i].weight}, 1);
    g_array_sort(bins, chart_compare_x);
    Sample sample = {g_new(double, bins->len), g_new(double, bins->len), bins->len, 0};
    for (guint i = 0; i < bins->len; i++) {
        sample.values[i] = g_array_index(bins, Point, i).x;
        sample.ranks[i] = sample.count += g_array_index(bins, Point, i).weight;
    }
    return sample;
}

Sample sample_of(const Point *points, size_t length, bool binned) {
    if (binned)
        return sample_of_bins(points, length);
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (const Point *point = points; point < points + length; point++) {
        const GArray *runs = point->measured ? point->measured->runs : NULL;
        if (runs)
            g_array_append_vals(values, runs->data, runs->len);
        else if (!isnan(point->y))
            g_array_append_val(values, point->y);
    }
    Sample sample = {.length = values->len, .count = values->len};
    sample.values = (double *)g_array_free(values, FALSE);
    if (sample.length)
        statistics_sort(sample.values, sample.length);
    return sample;
}

void sample_clear(Sample *sample) {
    g_free(sample->values);
    g_free(sample->ranks);
}

double sample_rank(const Sample *sample, size_t length) {
    return sample->ranks && length ? sample->ranks[length - 1] : (double)length;
}

double sample_quantile(const Sample *sample, double fraction) {
    if (!sample->ranks)
        return statistics_quantile(sample->values, sample->length, fraction);
    size_t low = 0, high = sample->length - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (sample->ranks[middle] < fraction * sample->count)
            low = middle + 1;
        else
            high = middle;
    }
    return sample->values[low];
}

static double bin_width(const Axis *axis, double least) {
    if (axis->logarithmic)
        return least > 1 ? ceil(least) : 1 / floor(1 / least);
    if (axis->kind == AXIS_INSTANTS)
        return clock_step_s(axis->fractional ? fmax(least, 0.001) : fmax(least, 1));
    double factor = unit_scale(axis->unit, fmax(fabs(axis->low), fabs(axis->high)) / 2).factor;
    return fmax(factor * round_step(least / factor), axis->fractional ? 0 : 1);
}

Bins bins_over(const Axis *axis, int most) {
    double low = axis->logarithmic ? log10(axis->low) : axis->low;
    double high = axis->logarithmic ? log10(axis->high) : axis->high;
    bool is_flat = high - low <= fabs(high) * 1e-12;
    double flat_span = high == 0 || axis->kind == AXIS_INSTANTS ? 1 : fabs(high);
    double width = bin_width(axis, (is_flat ? flat_span : high - low) / most);
    double start = floor(low / width + 1e-9) * width, parts = (high - start) / width;
    double count = axis->fixed ? ceil(parts - 1e-6) : floor(parts + 1e-6) + 1;
    return (Bins){start, width, (int)CLAMP(count, 1, 2 * most), axis->logarithmic};
}

double bins_edge(const Bins *bins, int index) {
    double edge = bins->start + index * bins->width;
    return bins->logarithmic ? pow(10, edge) : edge;
}

int bins_find(const Bins *bins, double value) {
    /* The allowance keeps a value on an edge, such as 0.3, from being rounded into the bin before. */
    double place = ((bins->logarithmic ? log10(value) : value) - bins->start) / bins->width + 1e-6;
    return place >= 0 && place <= bins->count + 2e-6 ? (int)fmin(place, bins->count - 1) : -1;
}
