/* Heat maps. A cell shows the mean value of its rows, or how many they are. Cells of one shade are drawn as
 * one path of thick lines, which is a fraction of the size of as many rectangles. */
#include "draw/chart_frame.h"
#include "draw/chart_sample.h"
#include "draw/chart_text.h"
#include "draw/chart_types.h"
#include "model/format.h"

#include <math.h>

enum { MOST_COLUMNS = 120, MOST_ROWS = 40, FEW_VALUES = 24, SHADES = 8, SWATCH_PX = 18 };

/* chart.css knows these, and adapts them to the theme. */
static const char *const shades[SHADES] = {"#d3e3f4", "#adcbea", "#84b3df", "#5b9bd3",
                                           "#2b83c7", "#2b689c", "#284f73", "#23364c"};

typedef struct {
    Bins x, y;
    double *cells; /* row by row; NaN where no row falls */
    Axis range;    /* of the cells */
    bool averaged; /* some cell is the mean of several values */
} Grid;

static void grid_clear(Grid *grid) {
    g_free(grid->cells);
    axis_clear(&grid->range);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grid, grid_clear)

static void transpose(ChartData *data) {
    Axis x = data->x;
    data->x = data->y;
    data->y = x;
    GArray *points = series_points(data, 0);
    for (guint i = 0; i < points->len; i++) {
        Point *point = &g_array_index(points, Point, i);
        *point = (Point){.x = point->y, .y = point->x, .weight = point->weight};
    }
    for (guint i = 0; i < data->marks->len; i++)
        g_array_index(data->marks, Mark, i).on_x ^= true;
}

static void drop_gaps(GArray *points) {
    guint kept = 0;
    for (guint i = 0; i < points->len; i++)
        if (!isnan(g_array_index(points, Point, i).y))
            g_array_index(points, Point, kept++) = g_array_index(points, Point, i);
    g_array_set_size(points, kept);
}

/* Divides the x axis into at most about MOST bins. The few values of a sweep get one each. */
static Bins bin_x(ChartData *data, int most) {
    Axis *axis = &data->x;
    if (data->weight_name && axis->kind != AXIS_CATEGORIES &&
        series_points(data, 0)->len <= MOST_COLUMNS * MOST_COLUMNS) {
        g_autoptr(GArray) values = chart_data_distinct_x(data);
        if (values->len <= FEW_VALUES && axis->kind == AXIS_QUANTITIES && !axis->fixed)
            chart_data_categorize(data);
        /* Bins narrower than the rows lie apart would leave empty stripes. */
        most = (int)CLAMP(values->len, 1U, (guint)most);
    }
    if (axis->kind == AXIS_CATEGORIES)
        return (Bins){-0.5, 1, (int)axis->categories->len, false};
    Bins bins = bins_over(axis, most);
    axis_include(axis, bins_edge(&bins, 0));
    axis_include(axis, bins_edge(&bins, bins.count));
    return bins;
}

static void fill_cells(Grid *grid, const ChartData *data) {
    size_t count = (size_t)grid->x.count * grid->y.count;
    g_autofree double *rows = g_new0(double, count);
    grid->cells = g_new0(double, count);
    const GArray *points = series_points(data, 0);
    for (guint i = 0; i < points->len; i++) {
        const Point *point = &g_array_index(points, Point, i);
        int column = bins_find(&grid->x, axis_place(&data->x, point->x)),
            row = bins_find(&grid->y, axis_place(&data->y, point->y));
        if (column >= 0 && row >= 0) {
            grid->cells[row * grid->x.count + column] += point->weight;
            rows[row * grid->x.count + column]++;
        }
    }
    for (size_t i = 0; i < count; i++) {
        grid->cells[i] = !rows[i] ? NAN : data->weight_name ? grid->cells[i] / rows[i] : rows[i];
        grid->averaged |= data->weight_name && rows[i] > 1;
        axis_include(&grid->range, grid->cells[i]);
    }
    axis_choose_spacing(&grid->range, axis_spans_decades(&grid->range));
}

static int shade_of(const Grid *grid, double value) {
    if (isnan(value))
        return -1;
    return grid->range.low == grid->range.high
               ? SHADES / 2
               : (int)fmin(axis_fraction(&grid->range, value) * SHADES, SHADES - 1);
}

static double edge_fraction(const Axis *axis, const Bins *bins, int index) {
    double fraction = axis_fraction(axis, bins_edge(bins, index));
    return CLAMP(fraction, 0, 1);
}

static void add_shade(Layers *layers, const Grid *grid, const ChartData *data, int shade) {
    g_autoptr(GString) rows = g_string_new(NULL);
    for (int row = 0; row < grid->y.count; row++) {
        const double *cell = grid->cells + (size_t)row * grid->x.count;
        double middle = axis_value_at(
            &data->y,
            (edge_fraction(&data->y, &grid->y, row) + edge_fraction(&data->y, &grid->y, row + 1)) / 2);
        for (int from = 0, to = 0; from < grid->x.count; from = ++to) {
            while (to < grid->x.count && shade_of(grid, cell[to]) == shade)
                to++;
            if (to > from)
                g_string_append_printf(rows, "%.16g %.16g\n%.16g %.16g\n\n",
                                       fmax(bins_edge(&grid->x, from), data->x.low), middle,
                                       fmin(bins_edge(&grid->x, to), data->x.high), middle);
        }
    }
    double height =
        axis_fraction(&data->y, bins_edge(&grid->y, 1)) - axis_fraction(&data->y, bins_edge(&grid->y, 0));
    /* Rows overlap a little, or the page would show between them. */
    layers_add(layers, rows, "with lines lc rgb '%s' lw %.2f", shades[shade],
               fmin(height, 1) * PLOT_HEIGHT_PX + 0.4);
}

static void append_values(GString *script, const Grid *grid, const ChartData *data, const Frame *frame) {
    if (data->x.kind != AXIS_CATEGORIES || data->y.kind != AXIS_CATEGORIES ||
        grid->y.count * LINE_PX > PLOT_HEIGHT_PX)
        return;
    g_autoptr(GString) labels = g_string_new(NULL);
    for (int i = 0; i < grid->x.count * grid->y.count; i++) {
        if (isnan(grid->cells[i]))
            continue;
        g_autofree char *text = format_number(grid->cells[i], grid->range.unit);
        if (chart_text_width_px(text) > frame_plot_width_px(frame) / grid->x.count)
            return;
        chart_append_label(labels, text, INFINITY, "%d, %d center%s", i % grid->x.count, i / grid->x.count,
                           shade_of(grid, grid->cells[i]) >= SHADES / 2 ? " tc rgb 'white'" : "");
    }
    g_string_append(script, labels->str);
}

/* "wall (log scale)  1 ms ░▒▓█ 80 ms", from the right. */
static void append_scale(GString *script, const Grid *grid, const char *name, double height_px) {
    g_autofree char *low = format_number(grid->range.low, grid->range.unit);
    g_autofree char *high = format_number(grid->range.high, grid->range.unit);
    g_autofree char *title = g_strconcat(grid->averaged ? "mean " : "", name,
                                         grid->range.logarithmic ? " (log scale)" : "", ":  ", low, NULL);
    double y = 1 - 0.6 * LINE_PX / height_px;
    double right_px = CHART_WIDTH_PX - chart_text_width_px(high) - GAP_PX,
           left_px = right_px - SHADES * SWATCH_PX;
    chart_append_label(script, title, left_px - GAP_PX, "screen %.4f, %.4f right offset -0.6, 0",
                       left_px / CHART_WIDTH_PX, y);
    chart_append_label(script, high, INFINITY, "screen %.4f, %.4f offset 0.6, 0", right_px / CHART_WIDTH_PX,
                       y);
    for (int i = 0; i < SHADES; i++)
        g_string_append_printf(
            script, "set arrow from screen %.4f, %.4f rto screen %.4f, 0 nohead lc rgb '%s' lw 12\n",
            (left_px + i * SWATCH_PX) / CHART_WIDTH_PX, y, (SWATCH_PX + 0.4) / CHART_WIDTH_PX, shades[i]);
}

bool chart_draw_heat_map(GString *script, ChartData *data, GError **error) {
    g_auto(Grid) grid = {.range = axis_empty()};
    grid.range.unit = data->weight_unit;
    drop_gaps(series_points(data, 0));
    /* Cells should hold several rows each, or counts would show nothing but chance. */
    double side = data->weight_name ? INFINITY : sqrt(series_points(data, 0)->len);
    axis_choose_spacing(&data->x, false);
    axis_choose_spacing(&data->y, axis_spans_decades(&data->y));
    grid.x = bin_x(data, (int)CLAMP(side, 12, MOST_COLUMNS));
    transpose(data);
    grid.y = bin_x(data, (int)CLAMP(side / 2, 8, MOST_ROWS));
    transpose(data);
    if (grid.x.count > 2 * MOST_COLUMNS || grid.y.count > 2 * MOST_ROWS)
        return fail(error, "a heat map has at most %d names along x and %d along y; filter the table first",
                    2 * MOST_COLUMNS, 2 * MOST_ROWS);
    fill_cells(&grid, data);
    if (grid.range.low > grid.range.high)
        return chart_fail_empty(error, "no value lies within `yrange`");
    data->y.fixed = true;
    Frame frame = frame_upright(data);
    frame.extra_rows = 1;
    frame.square_ends = true;
    data->x.fixed = true;
    axis_divide(&data->x, frame_plot_width_px(&frame), true);
    append_scale(script, &grid, data->weight_name ? data->weight_name : "count",
                 frame_append(script, &frame, data));
    if (data->y.kind == AXIS_CATEGORIES)
        g_string_append(script, "unset grid\n");
    append_values(script, &grid, data, &frame);
    Layers layers = layers_begin(script);
    for (int shade = 0; shade < SHADES; shade++)
        add_shade(&layers, &grid, data, shade);
    layers_end(&layers);
    return true;
}
