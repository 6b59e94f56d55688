/* Tukey's box plots: the quartiles, whiskers to the last values within 1.5 times their distance, and dots
 * beyond. */
#include "draw/chart_key.h"
#include "draw/chart_sample.h"
#include "draw/chart_text.h"
#include "draw/chart_types.h"
#include "model/format.h"

#include <math.h>

enum { MOST_BOXES = 100, MOST_OUTLIERS = 1500, FEW_BOXES = 12 };

typedef struct {
    size_t series;
    double x;
    Sample sample;
} Box;

static void box_clear(void *box) {
    sample_clear(&((Box *)box)->sample);
}

static GArray *gather_boxes(ChartData *data) {
    GArray *boxes = g_array_new(FALSE, FALSE, sizeof(Box));
    g_array_set_clear_func(boxes, box_clear);
    for (guint series = 0; series < data->series->len; series++) {
        const GArray *points = series_points(data, series);
        const Point *point = (const Point *)points->data;
        for (guint from = 0, to = 0; from < points->len; from = to) {
            while (to < points->len && point[to].x == point[from].x)
                to++;
            Box box = {series, point[from].x, sample_of(point + from, to - from, false)};
            for (size_t i = 0; i < box.sample.length; i++)
                axis_include(&data->y, box.sample.values[i]);
            g_array_append_val(boxes, box);
        }
    }
    return boxes;
}

/* An outlier is left out if its dot would lie on the one before. */
static void append_outliers(GString *rows, const Axis *axis, const double *values, size_t count,
                            double middle, double resolution) {
    double drawn = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double fraction = axis_fraction(axis, values[i]);
        if (fraction < 0 || fraction > 1 || (fraction - drawn < resolution && i + 1 < count))
            continue;
        g_string_append_printf(rows, "%.16g %.4f\n", axis_place(axis, values[i]), middle);
        drawn = fraction;
    }
}

static void add_box(Layers *layers, const Axis *axis, const Box *box, double middle, double half,
                    double resolution) {
    const Sample *sample = &box->sample;
    double lower = sample_quantile(sample, 0.25), upper = sample_quantile(sample, 0.75),
           reach = 1.5 * (upper - lower);
    size_t first = 0, last = sample->length - 1;
    while (first < last && sample->values[first] < lower - reach)
        first++;
    while (last > first && sample->values[last] > upper + reach)
        last--;
    double left = axis_place(axis, lower), right = axis_place(axis, upper),
           median = axis_place(axis, sample_quantile(sample, 0.5));
    int colour = chart_colour(box->series);
    g_autoptr(GString) rows = g_string_new(NULL);
    g_string_printf(rows, "%.16g %.4f\n%.16g %.4f\n\n%.16g %.4f\n%.16g %.4f\n",
                    fmin(left, axis_place(axis, sample->values[first])), middle, left, middle, right, middle,
                    fmax(right, axis_place(axis, sample->values[last])), middle);
    layers_add(layers, rows, "with lines lt %d lw 1.4", colour);
    g_string_printf(rows, "%.16g %.4f %.16g %.16g %.4f %.4f\n", left, middle, left, right, middle - half,
                    middle + half);
    layers_add(layers, rows, "with boxxyerror lt %d lw 1.2 fs transparent solid %g border", colour,
               0.35 * chart_opacity(box->series));
    g_string_printf(rows, "%.16g %.4f\n%.16g %.4f\n", median, middle - half, median, middle + half);
    layers_add(layers, rows, "with lines lc rgb 'black' lw 2");
    append_outliers(rows, axis, sample->values, first, middle, resolution);
    append_outliers(rows, axis, sample->values + last + 1, sample->length - last - 1, middle, resolution);
    layers_add(layers, rows, "with points lt %d pt 7 ps 0.35", colour);
}

static char *median_text(const ChartData *data, const Box *box) {
    return box->sample.length ? format_number(sample_quantile(&box->sample, 0.5), data->y.unit)
                              : g_strdup("unavailable");
}

bool chart_draw_boxes(GString *script, ChartData *data, GError **error) {
    g_autoptr(GArray) distinct = chart_data_distinct_x(data);
    size_t series = data->series->len, count = distinct->len * series;
    if (count > MOST_BOXES)
        return fail(error,
                    "this would be %zu boxes, and a chart has at most %d; name a column of groups with `x`",
                    count, MOST_BOXES);
    chart_data_categorize(data);
    g_autoptr(GArray) boxes = gather_boxes(data);
    axis_choose_spacing(&data->y, axis_spans_decades(&data->y));
    double widest_px = chart_text_width_px("median"), pitch_px = count > FEW_BOXES ? 20 : 30;
    for (guint i = 0; i < boxes->len; i++) {
        g_autofree char *text = median_text(data, &g_array_index(boxes, Box, i));
        widest_px = fmax(widest_px, chart_text_width_px(text));
    }
    Frame frame = frame_sideways(data, series * pitch_px + (series > 1 ? 12 : 4), widest_px + 16);
    frame.swatch = SWATCH_AREA;
    frame_append(script, &frame, data);
    chart_append_label(script, "median", INFINITY, "graph 1, 0 offset 1, -2.45 tc rgb muted");
    double pitch = pitch_px * data->x.categories->len / frame.plot_height_px;
    Layers layers = layers_begin(script);
    for (guint i = 0; i < boxes->len; i++) {
        const Box *box = &g_array_index(boxes, Box, i);
        double middle = box->x + frame.heading / 2 + (box->series - (series - 1) / 2.0) * pitch;
        g_autofree char *text = median_text(data, box);
        chart_append_label(script, text, INFINITY, "graph 1, first %.4f offset 1, 0%s", middle,
                           box->sample.length ? "" : " tc rgb muted");
        if (box->sample.length)
            add_box(&layers, &data->y, box, middle, pitch * 0.32, fmax(0.004, (double)count / MOST_OUTLIERS));
    }
    layers_end(&layers);
    return true;
}
