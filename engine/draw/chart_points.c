/* Lines, scatter plots and stacked areas. All are thinned to what the eye can tell apart, and keep their
 * extremes. */
#include "draw/chart_key.h"
#include "draw/chart_thin.h"
#include "draw/chart_types.h"

#include <math.h>

/* The first two are shared among the series, and bound the size of the SVG. */
enum { MOST_VERTICES = 6000, MOST_DOTS = 1800, FEW_POINTS = 40, MOST_INTERVALS = 60, MOST_SWEPT = 100 };

/* The distinct values of x if they are few and round, as those of a sweep are; otherwise NULL. */
static GArray *swept_values(const ChartData *data) {
    for (guint i = 0; i < data->series->len; i++)
        if (series_points(data, i)->len > MOST_SWEPT * MOST_SWEPT)
            return NULL;
    g_autoptr(GArray) values = chart_data_distinct_x(data);
    for (guint i = 0; i < values->len; i++) {
        double millionths = g_array_index(values, double, i) * 1e6;
        if (fabs(millionths - round(millionths)) > 1e-6)
            return NULL;
    }
    return data->x.kind == AXIS_QUANTITIES && values->len && values->len <= MOST_SWEPT
               ? g_steal_pointer(&values)
               : NULL;
}

/* Whether a linear axis would crowd half of the values into its first sixth. */
static bool grows_by_factors(const GArray *values) {
    const double *value = (const double *)values->data;
    double highest = value[values->len - 1];
    return values->len >= 3 && highest >= 50 * value[0] && value[(values->len - 1) / 2] <= highest / 6;
}

static void append_frame(GString *script, ChartData *data, Swatch swatch) {
    bool filled = swatch == SWATCH_AREA;
    g_autoptr(GArray) swept = swept_values(data);
    axis_choose_spacing(&data->x, swept && grows_by_factors(swept));
    axis_choose_spacing(&data->y, swept && !filled && axis_spans_decades(&data->y));
    /* Zero keeps differences in proportion, unless it would flatten the data into a thin band. */
    if (filled || (data->y.low > 0 && (data->y.low < 0.7 * data->y.high || data->y.low == data->y.high)))
        axis_include(&data->y, 0);
    Frame frame = frame_upright(data);
    frame.swatch = swatch;
    double width_px = frame_plot_width_px(&frame);
    /* A sweep is read best with a tick at each of its values. */
    if (!swept || data->x.fixed || !axis_divide_at(&data->x, (double *)swept->data, swept->len, width_px))
        axis_divide(&data->x, width_px, true);
    frame_append(script, &frame, data);
}

static void append_point(GString *rows, const ChartData *data, const Point *point) {
    g_string_append_printf(rows, "%.16g %.16g\n", axis_place(&data->x, point->x),
                           axis_place(&data->y, point->y));
}

static bool is_gap(const GArray *points, guint index) {
    return index >= points->len || isnan(g_array_index(points, Point, index).y);
}

static bool is_alone(const GArray *points, guint index) {
    return (index == 0 || is_gap(points, index - 1)) && is_gap(points, index + 1);
}

/* Thins POINTS first, to their share of the vertices. */
static void append_line(GString *rows, const ChartData *data, GArray *points) {
    int columns = (int)MIN(CHART_WIDTH_PX, MOST_VERTICES / 2 / (data->series->len + data->curves->len));
    if (points->len > 2U * columns)
        thin_line(points, &data->x, columns);
    for (guint i = 0; i < points->len; i++) {
        if (is_gap(points, i))
            continue;
        append_point(rows, data, &g_array_index(points, Point, i));
        if (is_gap(points, i + 1))
            g_string_append_c(rows, '\n');
    }
}

static void add_curves(Layers *layers, const ChartData *data) {
    g_autoptr(GString) rows = g_string_new(NULL);
    for (guint i = 0; i < data->curves->len; i++) {
        g_autofree char *style = chart_curve_style(data, i);
        append_line(rows, data, g_array_index(data->curves, Series, i).points);
        layers_add(layers, rows, "with lines %s", style);
    }
}

static void add_intervals(Layers *layers, const ChartData *data, guint series) {
    const GArray *points = series_points(data, series);
    g_autoptr(GString) rows = g_string_new(NULL);
    for (guint i = 0; points->len <= MOST_INTERVALS && i < points->len; i++) {
        const Point *point = &g_array_index(points, Point, i);
        double low, high;
        if (point_interval(point, &low, &high))
            g_string_append_printf(rows, "%.16g %.16g %.16g %.16g\n", axis_place(&data->x, point->x),
                                   axis_place(&data->y, point->y), axis_place(&data->y, low),
                                   axis_place(&data->y, high));
    }
    layers_add(layers, rows, "with yerrorbars lt %d lw 1.2 pt 7 ps 0", chart_colour(series));
}

/* Without ALL, only the points that no line shows. */
static void add_dots(Layers *layers, const ChartData *data, guint series, bool all, double size) {
    const GArray *points = series_points(data, series);
    g_autoptr(GString) solid = g_string_new(NULL);
    g_autoptr(GString) hollow = g_string_new(NULL);
    for (guint i = 0; i < points->len; i++) {
        const Point *point = &g_array_index(points, Point, i);
        if (!is_gap(points, i) && (all || point->hollow || is_alone(points, i)))
            append_point(point->hollow ? hollow : solid, data, point);
    }
    g_autoptr(GString) holes = g_string_new(hollow->str);
    int colour = chart_colour(series), shape = chart_point_type(series);
    layers_add(layers, solid, "with points lt %d pt %d ps %g", colour, shape, size);
    layers_add(layers, hollow, "with points lt %d pt %d ps %g", colour, shape, size * 1.25);
    layers_add(layers, holes, "with points lc rgb 'white' pt %d ps %g", shape, size * 0.7);
}

bool chart_draw_lines(GString *script, ChartData *data, G_GNUC_UNUSED GError **error) {
    append_frame(script, data, series_points(data, 0)->len > FEW_POINTS ? SWATCH_LINE : SWATCH_POINT);
    g_autoptr(GString) rows = g_string_new(NULL);
    Layers layers = layers_begin(script);
    add_curves(&layers, data);
    for (guint i = 0; i < data->series->len; i++) {
        bool few = series_points(data, i)->len <= FEW_POINTS;
        append_line(rows, data, series_points(data, i));
        layers_add(&layers, rows, "with lines lt %d lw %g dt %d", chart_colour(i), few ? 2 : 1.3,
                   chart_dash(i));
        add_intervals(&layers, data, i);
        add_dots(&layers, data, i, few, few ? 0.7 : 0.3);
    }
    layers_end(&layers);
    return true;
}

bool chart_draw_scatter(GString *script, ChartData *data, G_GNUC_UNUSED GError **error) {
    append_frame(script, data, SWATCH_POINT);
    Layers layers = layers_begin(script);
    add_curves(&layers, data);
    for (guint i = 0; i < data->series->len; i++) {
        GArray *points = series_points(data, i);
        for (int columns = 256; points->len > MOST_DOTS / data->series->len; columns = columns * 3 / 4)
            thin_cloud(points, data, columns);
        add_intervals(&layers, data, i);
        add_dots(&layers, data, i, true, points->len <= FEW_POINTS ? 0.75 : 0.45);
    }
    layers_end(&layers);
    return true;
}

/* A polygon for each stretch without a gap: along the top, and back along the base. */
static void append_band(GString *rows, const ChartData *data, const GArray *points) {
    for (guint from = 0, to = 0; from < points->len; from = ++to) {
        for (; !is_gap(points, to); to++)
            append_point(rows, data, &g_array_index(points, Point, to));
        for (guint i = to; i-- > from;) {
            const Point *point = &g_array_index(points, Point, i);
            append_point(rows, data, &(Point){.x = point->x, .y = point->base});
        }
        if (to > from)
            g_string_append_c(rows, '\n');
    }
}

bool chart_draw_areas(GString *script, ChartData *data, GError **error) {
    if (data->x_repeats)
        return fail(error, "several rows share one x; tell them apart with `by`, or group the table first");
    chart_data_mark_gaps(data);
    chart_data_stack(data);
    append_frame(script, data, SWATCH_AREA);
    thin_stack(data, MIN(CHART_WIDTH_PX / 2, MOST_VERTICES / 4 / (int)data->series->len));
    g_autoptr(GString) rows = g_string_new(NULL);
    Layers layers = layers_begin(script);
    add_curves(&layers, data);
    for (guint i = data->series->len; i-- > 0;) {
        append_band(rows, data, series_points(data, i));
        layers_add(&layers, rows, "with filledcurves closed lt %d fs transparent solid %g noborder",
                   chart_colour(i), 0.7 * chart_opacity(i));
        append_line(rows, data, series_points(data, i));
        layers_add(&layers, rows, "with lines lt %d lw 1.2", chart_colour(i));
        add_dots(&layers, data, i, false, 0.5);
    }
    layers_end(&layers);
    return true;
}
