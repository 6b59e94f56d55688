/* Lines and scatter plots. Both are thinned to what the eye can tell apart, and keep their extremes. */
#include "draw/chart_frame.h"
#include "draw/chart_types.h"

#include <math.h>

/* The first two are shared among the series, and bound the size of the SVG. */
enum { MOST_VERTICES = 6000, MOST_DOTS = 1800, FEW_POINTS = 40, MOST_INTERVALS = 60, MOST_SWEPT = 32 };

static GArray *series_points(const ChartData *data, guint series) {
    return g_array_index(data->series, Series, series).points;
}

/* A sweep is read best with a tick at each of its values. Measured values of x are not round. */
static bool divide_as_sweep(ChartData *data, double length_px) {
    for (guint i = 0; i < data->series->len; i++)
        if (series_points(data, i)->len > MOST_SWEPT * MOST_SWEPT)
            return false;
    g_autoptr(GArray) values = chart_data_distinct_x(data);
    for (guint i = 0; i < values->len; i++) {
        double millionths = g_array_index(values, double, i) * 1e6;
        if (fabs(millionths - round(millionths)) > 1e-6)
            return false;
    }
    return data->x.kind == AXIS_QUANTITIES && values->len <= MOST_SWEPT &&
           axis_divide_at(&data->x, (double *)values->data, values->len, length_px);
}

static void append_frame(GString *script, ChartData *data) {
    /* Zero keeps differences in proportion, unless it would flatten the data into a thin band. */
    if (data->y.low > 0 && (data->y.low < 0.7 * data->y.high || data->y.low == data->y.high))
        axis_include(&data->y, 0);
    Frame frame = frame_upright(data);
    if (!divide_as_sweep(data, frame_plot_width_px(&frame)))
        axis_divide(&data->x, frame_plot_width_px(&frame), true);
    frame_append(script, &frame, data);
    g_string_append(script, "set xtics scale 0.5\n");
}

static int cell_of(const Axis *axis, double value, int cells) {
    int cell = (int)(axis_fraction(axis, value) * cells);
    return CLAMP(cell, 0, cells - 1);
}

/* Finds the lowest and the highest of POINT[FROM] to POINT[TO - 1]. They are gaps only if all are. */
static void find_extremes(const Point *point, guint from, guint to, guint *lowest, guint *highest) {
    *lowest = *highest = from;
    for (guint i = from; i < to; i++) {
        if (point[i].y < point[*lowest].y || isnan(point[*lowest].y))
            *lowest = i;
        if (point[i].y > point[*highest].y || isnan(point[*highest].y))
            *highest = i;
    }
}

/* Keeps the lowest and the highest point in each of COLUMNS strips. */
static void thin_line(GArray *points, const Axis *x, int columns) {
    Point *point = (Point *)points->data;
    guint kept = 0;
    for (guint from = 0, to = 0; from < points->len; from = to) {
        int column = cell_of(x, point[from].x, columns);
        while (to < points->len && cell_of(x, point[to].x, columns) == column)
            to++;
        guint lowest, highest;
        find_extremes(point, from, to, &lowest, &highest);
        point[kept++] = point[MIN(lowest, highest)];
        if (lowest != highest)
            point[kept++] = point[MAX(lowest, highest)];
    }
    g_array_set_size(points, kept);
}

/* Knuth's multiplicative hash, which gives no two indices the same value. */
static guint scramble(guint index) {
    return index * 2654435761U;
}

/* Keeps the extremes, and one point in each cell of a grid, so that outliers outlast crowds. A hash of the
 * index picks it, since the first in each cell would line up in stripes. */
static void thin_cloud(GArray *points, const ChartData *data, int columns) {
    int rows = columns / 2, cells = columns * rows;
    g_autofree guint *best = g_new0(guint, cells);
    g_autofree int *cell = g_new0(int, points->len);
    Point *point = (Point *)points->data;
    guint kept = 0, lowest, highest;
    find_extremes(point, 0, points->len, &lowest, &highest);
    for (guint i = 0; i < points->len; i++) {
        if (isnan(point[i].y))
            continue;
        cell[i] = cell_of(&data->x, point[i].x, columns) * rows + cell_of(&data->y, point[i].y, rows);
        best[cell[i]] = MAX(best[cell[i]], scramble(i));
    }
    for (guint i = 0; i < points->len; i++)
        if (!isnan(point[i].y) && (best[cell[i]] == scramble(i) || i == lowest || i == highest))
            point[kept++] = point[i];
    g_array_set_size(points, kept);
}

static void append_point(GString *rows, const Point *point) {
    g_string_append_printf(rows, "%.16g %.16g\n", point->x, point->y);
}

static void add_intervals(Layers *layers, const GArray *points, int colour) {
    g_autoptr(GString) rows = g_string_new(NULL);
    for (guint i = 0; points->len <= MOST_INTERVALS && i < points->len; i++) {
        const Point *point = &g_array_index(points, Point, i);
        double low, high;
        if (point_interval(point, &low, &high))
            g_string_append_printf(rows, "%.16g %.16g %.16g %.16g\n", point->x, point->y, low, high);
    }
    layers_add(layers, rows, "with yerrorbars lt %d lw 1.2 pt 7 ps 0", colour);
}

static void add_line(Layers *layers, const GArray *points, int series) {
    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(GString) dots = g_string_new(NULL);
    const Point *point = (const Point *)points->data;
    bool few = points->len <= FEW_POINTS;
    for (guint i = 0; i < points->len; i++) {
        if (isnan(point[i].y))
            continue;
        bool starts = i == 0 || isnan(point[i - 1].y), ends = i + 1 == points->len || isnan(point[i + 1].y);
        append_point(line, &point[i]);
        if (ends)
            g_string_append_c(line, '\n');
        if (few || (starts && ends))
            append_point(dots, &point[i]);
    }
    int colour = series % COLOURS + 1;
    layers_add(layers, line, "with lines lt %d lw %g dt %d", colour, few ? 2 : 1.3, series / COLOURS + 1);
    add_intervals(layers, points, colour);
    layers_add(layers, dots, "with points lt %d pt %d ps %g", colour, chart_point_type(series),
               few ? 0.7 : 0.3);
}

bool chart_draw_lines(GString *script, ChartData *data, G_GNUC_UNUSED GError **error) {
    append_frame(script, data);
    int columns = MIN(CHART_WIDTH_PX, MOST_VERTICES / 2 / data->series->len);
    Layers layers = layers_begin(script);
    for (guint i = 0; i < data->series->len; i++) {
        if (series_points(data, i)->len > 2U * columns)
            thin_line(series_points(data, i), &data->x, columns);
        add_line(&layers, series_points(data, i), (int)i);
    }
    layers_end(&layers);
    return true;
}

bool chart_draw_scatter(GString *script, ChartData *data, G_GNUC_UNUSED GError **error) {
    append_frame(script, data);
    g_autoptr(GString) rows = g_string_new(NULL);
    Layers layers = layers_begin(script);
    for (guint i = 0; i < data->series->len; i++) {
        GArray *points = series_points(data, i);
        for (int columns = 256; points->len > MOST_DOTS / data->series->len; columns = columns * 3 / 4)
            thin_cloud(points, data, columns);
        for (guint j = 0; j < points->len; j++)
            if (!isnan(g_array_index(points, Point, j).y))
                append_point(rows, &g_array_index(points, Point, j));
        int colour = (int)i % COLOURS + 1;
        add_intervals(&layers, points, colour);
        layers_add(&layers, rows, "with points lt %d pt %d ps %g", colour, chart_point_type((int)i),
                   points->len <= FEW_POINTS ? 0.75 : 0.45);
    }
    layers_end(&layers);
    return true;
}
