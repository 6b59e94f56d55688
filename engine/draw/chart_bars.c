/* Bars from zero. They lie sideways, where any label has room, unless x is a sequence or they are many with
 * short labels. A repeated measurement is a pale bar to its median, with a dot a run and its interval. */
#include "draw/chart_key.h"
#include "draw/chart_text.h"
#include "draw/chart_types.h"
#include "model/format.h"
#include "model/quantity.h"

#include <math.h>

enum { MOST_BARS = 400, MOST_DOTS = 1200, MOST_DOTS_A_BAR = 100, FEW_BARS = 12 };

/* Lengths are in categories, which lie 1 apart. */
typedef struct {
    Frame frame;
    double pitch;  /* from one bar of a group to the next */
    size_t series; /* bars in a group */
    size_t dots;   /* at most, on a bar */
    bool has_runs, stacked;
} Bars;

static const Point *series_point(const ChartData *data, size_t series, size_t index) {
    const GArray *points = g_array_index(data->series, Series, series).points;
    return index < points->len ? &g_array_index(points, Point, index) : NULL;
}

static size_t run_count(const Point *point) {
    const GArray *runs = point->measured ? point->measured->runs : NULL;
    return runs && runs->len > 1 ? runs->len : 0;
}

static char *value_label(const ChartData *data, const Point *point) {
    if (isnan(point->y))
        return g_strdup("unavailable");
    if (!point->measured)
        return format_number(point->y, data->y.unit);
    return format_value(&(Value){.type = VALUE_QUANTITY, .quantity = *point->measured});
}

/* Widens AXIS to all that is drawn for POINT. */
static void include_bar(Axis *axis, const Point *point) {
    double low, high;
    axis_include(axis, 0);
    axis_include(axis, point->y);
    if (point_interval(point, &low, &high))
        axis_include(axis, high);
    for (size_t i = 0; i < run_count(point); i++)
        axis_include(axis, g_array_index(point->measured->runs, double, i));
}

static void lay_upright(Bars *bars, ChartData *data) {
    bars->frame = frame_upright(data);
    bars->pitch = 0.8 / bars->series;
    axis_divide(&data->x, frame_plot_width_px(&bars->frame), true);
}

static void lay_sideways(Bars *bars, ChartData *data, double widest_value_px) {
    double pitch_px = data->x.categories->len * bars->series > FEW_BARS ? 20 : bars->has_runs ? 34 : 26;
    bars->frame =
        frame_sideways(data, bars->series * pitch_px + (bars->series > 1 ? 12 : 4), widest_value_px + 8);
    bars->pitch = pitch_px * data->x.categories->len / bars->frame.plot_height_px;
}

static double bar_middle(const Bars *bars, size_t series, const Point *point) {
    double within = bars->stacked ? 0 : series - (bars->series - 1) / 2.0;
    return point->x + bars->frame.heading / 2 + within * bars->pitch;
}

/* What is printed at the end of a stack: its total, unless a part is missing. REACH is where it ends. */
static Point stack_total(const ChartData *data, double x, double *reach) {
    Point total = {.x = x};
    const Point *point;
    *reach = 0;
    for (size_t series = 0; series < data->series->len; series++) {
        for (size_t i = 0; (point = series_point(data, series, i)); i++) {
            total.y += point->x == x ? point->y - point->base : 0;
            *reach = fmax(*reach, point->x == x ? point->y : 0);
        }
    }
    return total;
}

static void append_value(GString *script, const Bars *bars, const ChartData *data, const char *text,
                         double middle, double reach, bool muted) {
    double room_px = bars->pitch * frame_plot_width_px(&bars->frame) / data->x.categories->len;
    double at = CLAMP(axis_place(&data->y, reach), data->y.low, data->y.high);
    if (bars->frame.sideways)
        chart_append_label(script, text, INFINITY, "%.16g, %.4f offset 0.9, 0%s", at, middle,
                           muted ? " tc rgb muted" : "");
    else if (chart_text_width_px(text) <= room_px)
        chart_append_label(script, text, INFINITY, "%.4f, %.16g center offset 0, 0.6", middle, at);
}

static void append_values(GString *script, const Bars *bars, const ChartData *data, size_t series) {
    const Point *point;
    for (size_t i = 0; (point = series_point(data, series, i)); i++) {
        g_autofree char *text = value_label(data, point);
        Axis extent = {0};
        include_bar(&extent, point);
        append_value(script, bars, data, text, bar_middle(bars, series, point), extent.high, isnan(point->y));
    }
}

static void append_totals(GString *script, const Bars *bars, const ChartData *data) {
    for (guint x = 0; x < data->x.categories->len; x++) {
        double reach;
        Point total = stack_total(data, x, &reach);
        g_autofree char *text = isnan(total.y) ? g_strdup("incomplete") : value_label(data, &total);
        append_value(script, bars, data, text, bar_middle(bars, 0, &total), reach, isnan(total.y));
    }
}

/* The dots are evenly spaced ranks, which include both extremes. Multiples of the golden ratio spread them
 * across the bar without clumps. */
static void append_dots(GString *rows, const Bars *bars, const Point *point, double middle) {
    size_t count = run_count(point), shown = MIN(count, bars->dots);
    g_autofree double *sorted = count ? quantity_sorted_runs(point->measured) : NULL;
    for (size_t i = 0; i < shown; i++)
        g_string_append_printf(rows, "%.4f %.9g\n",
                               middle + (fmod(0.2 + i * 0.618034, 1) - 0.5) * bars->pitch * 0.56,
                               sorted[i * (count - 1) / MAX(shown - 1, 1)]);
}

static void add_series(Layers *layers, const Bars *bars, const ChartData *data, size_t series) {
    g_autoptr(GString) boxes = g_string_new(NULL);
    g_autoptr(GString) dots = g_string_new(NULL);
    g_autoptr(GString) medians = g_string_new(NULL);
    g_autoptr(GString) intervals = g_string_new(NULL);
    const Point *point;
    for (size_t i = 0; (point = series_point(data, series, i)); i++) {
        if (isnan(point->y))
            continue;
        double middle = bar_middle(bars, series, point), half = bars->pitch * 0.4, low, high;
        double top = axis_place(&data->y, point->y), base = axis_place(&data->y, point->base);
        g_string_append_printf(boxes, "%.4f %.9g %.4f %.4f %.9g\n", middle, top, middle - half, middle + half,
                               point->base || !data->y.logarithmic || data->y.floor ? base : data->y.low);
        append_dots(dots, bars, point, middle);
        if (bars->has_runs)
            g_string_append_printf(medians, "%.4f %.9g\n%.4f %.9g\n\n", middle - half, point->y,
                                   middle + half, point->y);
        if (point_interval(point, &low, &high))
            g_string_append_printf(intervals, "%.4f %.9g %.9g %.9g\n", middle, point->y, low, high);
    }
    bool sideways = bars->frame.sideways;
    const char *position = sideways ? "2:1" : "1:2";
    int colour = chart_colour(series);
    layers_add(layers, boxes, "using %s:%s with boxxyerror lt %d fs transparent solid %g noborder", position,
               sideways ? "5:2:3:4" : "3:4:5:2", colour,
               (bars->has_runs ? 0.3 : 0.9) * chart_opacity(series));
    layers_add(layers, dots, "using %s with points lt %d pt 7 ps 0.4", position, colour);
    layers_add(layers, medians, "using %s with lines lt %d lw 2", position, colour);
    layers_add(layers, intervals, "using %s:3:4 with %cerrorbars lc rgb 'black' lw 1.4 pt 7 ps 0", position,
               sideways ? 'x' : 'y');
}

static void lay_out(Bars *bars, ChartData *data, bool is_sequence) {
    axis_choose_spacing(&data->y, false);
    /* On a logarithmic axis, the shortest bar needs somewhere to start. */
    if (data->y.logarithmic && !data->y.floor)
        axis_include(&data->y, data->y.low / 2);
    double widest_value_px = bars->stacked ? chart_text_width_px("incomplete") : 0;
    const Point *point;
    for (size_t series = 0; series < data->series->len; series++) {
        for (size_t i = 0; (point = series_point(data, series, i)); i++) {
            g_autofree char *text = value_label(data, point);
            widest_value_px = fmax(widest_value_px, chart_text_width_px(text));
            bars->has_runs |= run_count(point) > 0;
            include_bar(&data->y, point);
        }
    }
    size_t categories = data->x.categories->len;
    double label_px = axis_widest_category_px(&data->x);
    bool labels_fit = (label_px + 14) * categories < CHART_WIDTH_PX - 120;
    if (labels_fit ? is_sequence || categories * bars->series > FEW_BARS : is_sequence && label_px <= 70)
        lay_upright(bars, data);
    else
        lay_sideways(bars, data, widest_value_px);
    bars->frame.swatch = SWATCH_AREA;
}

bool chart_draw_bars(GString *script, ChartData *data, GError **error) {
    if (data->x_repeats)
        return fail(error,
                    "several rows would share one bar; tell them apart with `by`, or use type=scatter");
    size_t count = 0;
    for (guint i = 0; i < data->series->len; i++)
        count += g_array_index(data->series, Series, i).points->len;
    if (count > MOST_BARS)
        return fail(error,
                    "this would be %zu bars, and a chart has at most %d; filter or group the table first",
                    count, MOST_BARS);
    bool is_sequence = data->x.kind != AXIS_CATEGORIES;
    chart_data_categorize(data);
    Bars bars = {.stacked = data->chart->stacked,
                 .series = data->chart->stacked ? 1 : data->series->len,
                 .dots = MIN(MOST_DOTS / MAX(count, 1), MOST_DOTS_A_BAR)};
    if (bars.stacked)
        chart_data_stack(data);
    lay_out(&bars, data, is_sequence);
    frame_append(script, &bars.frame, data);
    Layers layers = layers_begin(script);
    if (bars.stacked)
        append_totals(script, &bars, data);
    for (size_t series = 0; series < data->series->len; series++) {
        if (!bars.stacked)
            append_values(script, &bars, data, series);
        add_series(&layers, &bars, data, series);
    }
    layers_end(&layers);
    return true;
}
