/* A histogram whose rows give the edges of their own bins, as a tracer's do. Bins of unlike widths go on a
 * logarithmic axis, where those that double are equally wide. */
#include "draw/chart_key.h"
#include "draw/chart_ticks.h"
#include "draw/chart_types.h"

#include <math.h>

enum { MOST_EDGED_BINS = 1100 };

typedef struct {
    const Column *low, *high, *count;
} Edges;

static Edges edges_of(const ChartData *data) {
    const Table *table = data->chart->table;
    return (Edges){table_find(table, "low", NULL), table_find(table, "high", NULL),
                   table_find(table, data->weight_name ?: "", NULL)};
}

bool chart_has_edges(const ChartData *data) {
    Edges edges = edges_of(data);
    if (data->series->len != 1 || g_strcmp0(data->chart->x, "low") != 0 || !edges.high || !edges.count)
        return false;
    for (size_t row = 0; row < edges.low->length; row++)
        if (!(column_number(edges.low, row) < column_number(edges.high, row)) ||
            (row && column_number(edges.low, row) < column_number(edges.high, row - 1)))
            return false;
    return edges.low->length <= MOST_EDGED_BINS;
}

/* Makes the x axis span the bins. One that is open at an end gets the width of the widest. */
static void span_bins(Axis *x, Edges edges) {
    double narrowest = INFINITY, widest = 0;
    size_t last = edges.low->length - 1;
    for (size_t row = 0; row <= last; row++) {
        double low = column_number(edges.low, row), high = column_number(edges.high, row);
        axis_include(x, isfinite(low) ? low : NAN);
        axis_include(x, isfinite(high) ? high : NAN);
        if (isfinite(high - low))
            narrowest = fmin(narrowest, high - low), widest = fmax(widest, high - low);
    }
    bool is_uneven = widest > 1.5 * narrowest;
    if (isinf(column_number(edges.low, 0)) && !is_uneven)
        axis_include(x, x->low - (widest ?: 1));
    if (isinf(column_number(edges.high, last)))
        axis_include(x, x->high + (widest ?: 1));
    if (is_uneven && x->asked == SPACING_SUITABLE)
        x->asked = SPACING_LOGARITHMIC;
}

static void append_outlines(GString *rows, const ChartData *data, Edges edges) {
    const Axis *x = &data->x;
    for (size_t row = 0; row < edges.low->length; row++) {
        double left = CLAMP(axis_place(x, column_number(edges.low, row)), x->low, x->high);
        double right = CLAMP(axis_place(x, column_number(edges.high, row)), x->low, x->high);
        double count = column_number(edges.count, row), ground = data->y.low;
        if (count > 0)
            g_string_append_printf(rows, "%.16g %.9g\n%.16g %.9g\n%.16g %.9g\n%.16g %.9g\n\n", left, ground,
                                   left, count, right, count, right, ground);
    }
}

bool chart_draw_edges(GString *script, ChartData *data, GError **error) {
    const Chart *chart = data->chart;
    Edges edges = edges_of(data);
    for (size_t row = 0; row < edges.count->length; row++)
        axis_include(&data->y, column_number(edges.count, row) ?: NAN);
    span_bins(&data->x, edges);
    if (data->y.low > data->y.high || data->x.low > data->x.high)
        return chart_fail_empty(error, "every count is zero");
    if (!axis_fix_range(&data->x, chart->x_range, "xrange", error) ||
        !axis_fix_range(&data->y, chart->y_range, "yrange", error) ||
        (chart->marks && !chart_data_add_marks(data, chart->marks, error)))
        return false;
    axis_choose_spacing(&data->x, false);
    axis_choose_spacing(&data->y, false);
    axis_include(&data->y, data->y.logarithmic ? data->y.low / 2 : 0);
    Frame frame = frame_upright(data);
    frame.swatch = SWATCH_AREA;
    axis_divide(&data->x, frame_plot_width_px(&frame), true);
    frame_append(script, &frame, data);
    g_autoptr(GString) rows = g_string_new(NULL);
    Layers layers = layers_begin(script);
    append_outlines(rows, data, edges);
    layers_add(&layers, rows, "with filledcurves closed lt %d fs transparent solid 0.55 noborder",
               chart_colour(0));
    append_outlines(rows, data, edges);
    layers_add(&layers, rows, "with lines lt %d lw 1.2", chart_colour(0));
    layers_end(&layers);
    return true;
}
