/* Histograms, cumulative distributions and percentile plots: three views of the same samples. */
#include "draw/chart_key.h"
#include "draw/chart_sample.h"
#include "draw/chart_ticks.h"
#include "draw/chart_types.h"

#include <math.h>

enum {
    FEWEST_BINS = 12,
    MOST_BINS = 80,
    MOST_BINNED_ROWS = 400,
    MOST_NINES = 5,
    MOST_VERTICES = 6000,
    MOST_FILLED = 4
};

static void clear_sample(void *sample) {
    sample_clear(sample);
}

static const Sample *sample_at(const GArray *samples, size_t index) {
    return &g_array_index(samples, Sample, index);
}

/* Gives DATA its axes: the values along x or y, and a new axis NAME in UNIT for the other. */
static void turn_axes(ChartData *data, bool values_on_x, const char *name, Unit unit) {
    Axis values = axis_empty(), other = axis_empty();
    const char *values_label = values_on_x ? data->chart->x_label : data->chart->y_label;
    const char *other_label = values_on_x ? data->chart->y_label : data->chart->x_label;
    values.name = g_strdup(values_label ? values_label : data->y.name);
    values.unit = data->y.unit;
    values.asked = (values_on_x ? data->x : data->y).asked;
    other.name = g_strdup(other_label ? other_label : name);
    other.unit = unit;
    other.asked = (values_on_x ? data->y : data->x).asked;
    axis_clear(&data->x);
    axis_clear(&data->y);
    data->x = values_on_x ? values : other;
    data->y = values_on_x ? other : values;
}

/* A sample for each series, once the axes are turned; NULL on failure. VALUES is the axis that shows them. */
static GArray *read_samples(ChartData *data, Axis *values, GError **error) {
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    g_array_set_clear_func(samples, clear_sample);
    for (guint i = 0; i < data->series->len; i++) {
        const GArray *points = series_points(data, i);
        Sample sample = sample_of((const Point *)points->data, points->len, data->weight_name != NULL);
        for (size_t j = 0; j < sample.length; j++)
            axis_include(values, sample.values[j]);
        g_array_append_val(samples, sample);
    }
    if (values->low > values->high) {
        chart_fail_empty(error, "every count is zero");
        return NULL;
    }
    const Chart *chart = data->chart;
    if (!axis_fix_range(&data->x, chart->x_range, "xrange", error) ||
        !axis_fix_range(&data->y, chart->y_range, "yrange", error))
        return NULL;
    bool spans_decades = axis_spans_decades(values);
    if (chart->marks && !chart_data_add_marks(data, chart->marks, error))
        return NULL;
    axis_choose_spacing(values, spans_decades);
    return g_steal_pointer(&samples);
}

static void append_frame(GString *script, ChartData *data, Swatch swatch) {
    Frame frame = frame_upright(data);
    frame.swatch = swatch;
    if (!data->x.ticks->len)
        axis_divide(&data->x, frame_plot_width_px(&frame), true);
    frame_append(script, &frame, data);
}

static void add_line(Layers *layers, GString *rows, size_t series) {
    layers_add(layers, rows, "with lines lt %d lw 1.8 dt %d", chart_colour(series), chart_dash(series));
}

/* Binned rows that lie evenly apart keep their own bins, which start at their values. Otherwise there are
 * about 2 sqrt(n). */
static Bins choose_bins(const ChartData *data, const GArray *samples) {
    const Axis *x = &data->x;
    double count = 0, gap = INFINITY;
    for (guint i = 0; i < samples->len; i++) {
        const Sample *sample = sample_at(samples, i);
        count = fmax(count, sample->ranks ? (double)sample->length : sample->count);
        for (size_t j = 1; sample->ranks && j < sample->length; j++)
            if (sample->values[j] > sample->values[j - 1])
                gap = fmin(gap, x->logarithmic ? log10(axis_place(x, sample->values[j]) /
                                                       axis_place(x, sample->values[j - 1]))
                                               : sample->values[j] - sample->values[j - 1]);
    }
    double low = x->logarithmic ? log10(x->low) : x->low, high = x->logarithmic ? log10(x->high) : x->high;
    if (isfinite(gap) && (high - low) / gap < MOST_BINNED_ROWS / (double)samples->len)
        return (Bins){low, gap, (int)((high - low) / gap + 1e-6) + 1, x->logarithmic};
    return bins_over(x, (int)CLAMP(2 * sqrt(count), FEWEST_BINS, MOST_BINS));
}

static void count_into(double *heights, const Bins *bins, const Axis *x, const Sample *sample, double scale) {
    for (size_t i = 0; i < sample->length; i++) {
        int bin = bins_find(bins, axis_place(x, sample->values[i]));
        if (bin >= 0)
            heights[bin] += (sample_rank(sample, i + 1) - sample_rank(sample, i)) * scale;
    }
}

/* An outline around each stretch of bins that are not empty. */
static void append_steps(GString *rows, const ChartData *data, const Bins *bins, const double *heights) {
    double ground = data->y.low;
    for (int i = 0; i < bins->count; i++) {
        if (!heights[i])
            continue;
        double left = fmax(bins_edge(bins, i), data->x.low),
               right = fmin(bins_edge(bins, i + 1), data->x.high);
        if (i == 0 || !heights[i - 1])
            g_string_append_printf(rows, "%.16g %.9g\n", left, ground);
        g_string_append_printf(rows, "%.16g %.9g\n%.16g %.9g\n", left, heights[i], right, heights[i]);
        if (i + 1 == bins->count || !heights[i + 1])
            g_string_append_printf(rows, "%.16g %.9g\n\n", right, ground);
    }
}

bool chart_draw_histogram(GString *script, ChartData *data, GError **error) {
    /* Samples of different sizes can be compared only by their shares. */
    bool shares = data->series->len > 1;
    turn_axes(data, true,
              shares              ? "share"
              : data->weight_name ? data->weight_name
                                  : "count",
              shares ? UNIT_PERCENT : data->weight_unit);
    if (chart_has_edges(data))
        return chart_draw_edges(script, data, error);
    g_autoptr(GArray) samples = read_samples(data, &data->x, error);
    if (!samples)
        return false;
    Bins bins = choose_bins(data, samples);
    g_autofree double *heights = g_new0(double, (size_t)bins.count * samples->len);
    for (size_t i = 0; i < samples->len; i++)
        count_into(heights + i * bins.count, &bins, &data->x, sample_at(samples, i),
                   shares ? 1 / sample_at(samples, i)->count : 1);
    for (size_t i = 0; i < (size_t)bins.count * samples->len; i++)
        axis_include(&data->y, heights[i] ? heights[i] : NAN);
    axis_choose_spacing(&data->y, false);
    axis_include(&data->y, data->y.logarithmic ? data->y.low / 2 : 0);
    /* One bin alone would fill the plot. */
    int spare = bins.count == 1 ? 3 : 0;
    axis_include(&data->x, bins_edge(&bins, data->x.low == 0 ? 0 : -spare));
    axis_include(&data->x, bins_edge(&bins, bins.count + spare));
    append_frame(script, data, samples->len > MOST_FILLED ? SWATCH_LINE : SWATCH_AREA);
    g_autoptr(GString) rows = g_string_new(NULL);
    Layers layers = layers_begin(script);
    for (size_t i = 0; i < samples->len; i++) {
        if (samples->len <= MOST_FILLED)
            append_steps(rows, data, &bins, heights + i * bins.count);
        layers_add(&layers, rows, "with filledcurves closed lt %d fs transparent solid %g noborder",
                   chart_colour(i), shares ? 0.3 : 0.55);
        append_steps(rows, data, &bins, heights + i * bins.count);
        add_line(&layers, rows, i);
    }
    layers_end(&layers);
    return true;
}

/* A step is drawn once the curve has moved on by RESOLUTION of either axis. */
static void append_cdf(GString *rows, const Axis *x, const Sample *sample, double resolution) {
    double share = 0, across = -1;
    for (size_t i = 0; i < sample->length; i++) {
        double value = sample->values[i], next = sample_rank(sample, i + 1) / sample->count;
        bool last = i + 1 == sample->length;
        if (!last && (sample->values[i + 1] == value ||
                      (next - share < resolution &&
                       CLAMP(axis_fraction(x, sample->values[i + 1]), 0, 1) - across < resolution)))
            continue;
        g_string_append_printf(rows, "%.16g %.6f\n%.16g %.6f\n", axis_place(x, value), share,
                               axis_place(x, value), next);
        share = next;
        across = last ? 1 : axis_fraction(x, sample->values[i + 1]);
    }
}

bool chart_draw_cdf(GString *script, ChartData *data, GError **error) {
    turn_axes(data, true, "share at or below", UNIT_PERCENT);
    axis_include(&data->y, 0);
    axis_include(&data->y, 1);
    data->y.fractional = true;
    g_autoptr(GArray) samples = read_samples(data, &data->x, error);
    if (!samples)
        return false;
    append_frame(script, data, SWATCH_LINE);
    g_autoptr(GString) rows = g_string_new(NULL);
    Layers layers = layers_begin(script);
    for (guint i = 0; i < samples->len; i++) {
        append_cdf(rows, &data->x, sample_at(samples, i), fmax(0.002, 4.0 * samples->len / MOST_VERTICES));
        add_line(&layers, rows, i);
    }
    layers_end(&layers);
    return true;
}

/* 2 for the 99th percentile. A sample of 100 says nothing about the 99.9th, so its line ends there. */
static double nines_of(const Sample *sample) {
    return CLAMP(log10(fmax(sample->count, 1)), log10(2), MOST_NINES);
}

/* The last tick is for the largest values. */
static void tick_percentiles(Axis *axis, double nines) {
    static const char *const names[] = {"0%", "90%", "99%", "99.9%", "99.99%", "99.999%"};
    axis->low = 0;
    axis->high = nines * 1.18;
    for (int i = 0; i <= MOST_NINES && i <= nines; i++)
        if (i > 0 || nines <= 3)
            ticks_add(axis, i, g_strdup(names[i]));
    ticks_add(axis, log10(2), g_strdup("50%"));
    ticks_add(axis, nines * 1.15, g_strdup("max"));
}

bool chart_draw_percentiles(GString *script, ChartData *data, GError **error) {
    if (data->chart->x_range)
        return fail(error, "a percentile plot has no `xrange`; its values lie along y");
    turn_axes(data, false, "percentile", UNIT_NONE);
    data->x.kind = AXIS_CATEGORIES;
    g_autoptr(GArray) samples = read_samples(data, &data->y, error);
    if (!samples)
        return false;
    double nines = 1;
    for (guint i = 0; i < samples->len; i++)
        nines = fmax(nines, nines_of(sample_at(samples, i)));
    tick_percentiles(&data->x, nines);
    if (data->y.low < 0.7 * data->y.high)
        axis_include(&data->y, 0);
    append_frame(script, data, SWATCH_LINE);
    g_string_append(script, "set grid xtics ytics\n");
    g_autoptr(GString) rows = g_string_new(NULL);
    Layers layers = layers_begin(script);
    int steps = (int)MIN(CHART_WIDTH_PX / 2, MOST_VERTICES / MAX(samples->len, 1));
    for (guint i = 0; i < samples->len; i++) {
        const Sample *sample = sample_at(samples, i);
        for (int step = 0; sample->length && step <= steps; step++) {
            double at = nines_of(sample) * step / steps;
            double value = sample_quantile(sample, 1 - pow(10, -at));
            g_string_append_printf(rows, "%.4f %.16g\n", at, axis_place(&data->y, value));
        }
        add_line(&layers, rows, i);
        if (sample->length)
            g_string_printf(rows, "%.4f %.16g\n",
                            g_array_index(data->x.ticks, Tick, data->x.ticks->len - 1).at,
                            axis_place(&data->y, sample_quantile(sample, 1)));
        layers_add(&layers, rows, "with points lt %d pt %d ps 0.7", chart_colour(i), chart_point_type(i));
    }
    layers_end(&layers);
    return true;
}
