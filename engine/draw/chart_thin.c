#include "draw/chart_thin.h"

#include <math.h>

/* Which of CELLS equal parts of AXIS holds VALUE; the nearest, if none does. */
static int axis_cell(const Axis *axis, double value, int cells) {
    double cell = axis_fraction(axis, value) * cells;
    return (int)CLAMP(cell, 0, cells - 1);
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

void thin_line(GArray *points, const Axis *x, int columns) {
    Point *point = (Point *)points->data;
    guint kept = 0;
    for (guint from = 0, to = 0; from < points->len; from = to) {
        int column = axis_cell(x, point[from].x, columns);
        while (to < points->len && axis_cell(x, point[to].x, columns) == column)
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

/* A hash of the index picks the point of a cell, since the first in each cell would line up in stripes. */
void thin_cloud(GArray *points, const ChartData *data, int columns) {
    int rows = columns / 2, cells = columns * rows;
    g_autofree guint *best = g_new0(guint, cells);
    g_autofree int *cell = g_new0(int, points->len);
    Point *point = (Point *)points->data;
    guint kept = 0, lowest, highest;
    find_extremes(point, 0, points->len, &lowest, &highest);
    for (guint i = 0; i < points->len; i++) {
        if (isnan(point[i].y))
            continue;
        cell[i] = axis_cell(&data->x, point[i].x, columns) * rows + axis_cell(&data->y, point[i].y, rows);
        best[cell[i]] = MAX(best[cell[i]], scramble(i));
    }
    for (guint i = 0; i < points->len; i++)
        if (!isnan(point[i].y) && (best[cell[i]] == scramble(i) || i == lowest || i == highest))
            point[kept++] = point[i];
    g_array_set_size(points, kept);
}

/* The height of the stack at each of the sorted VALUES of x. */
static GArray *stack_outline(const ChartData *data, const GArray *values) {
    GArray *outline = g_array_sized_new(FALSE, FALSE, sizeof(Point), values->len);
    for (guint i = 0; i < values->len; i++)
        g_array_append_vals(outline, &(Point){.x = g_array_index(values, double, i)}, 1);
    for (guint i = 0; i < data->series->len; i++) {
        const GArray *points = series_points(data, i);
        Point *total = (Point *)outline->data;
        for (guint j = 0; j < points->len; j++) {
            const Point *point = &g_array_index(points, Point, j);
            while (total->x < point->x)
                total++;
            total->y += isnan(point->y) ? 0 : fabs(point->y - point->base);
        }
    }
    return outline;
}

void thin_stack(ChartData *data, int columns) {
    g_autoptr(GArray) values = chart_data_distinct_x(data);
    if (values->len <= 2U * columns)
        return;
    g_autoptr(GArray) outline = stack_outline(data, values);
    thin_line(outline, &data->x, columns);
    for (guint i = 0; i < data->series->len; i++) {
        GArray *points = series_points(data, i);
        Point *point = (Point *)points->data;
        guint kept = 0;
        /* A series without a row at a chosen x keeps its next one. */
        for (guint j = 0, next = 0; j < points->len && next < outline->len; j++) {
            if (point[j].x >= g_array_index(outline, Point, next).x)
                point[kept++] = point[j];
            while (next < outline->len && g_array_index(outline, Point, next).x <= point[j].x)
                next++;
        }
        g_array_set_size(points, kept);
    }
}
