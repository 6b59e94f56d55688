/* Rearranges the points of a chart for the types that need it. */
#include "draw/chart_data.h"

#include "draw/chart_ticks.h"

#include <math.h>

GArray *chart_data_distinct_x(const ChartData *data) {
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < data->series->len; i++) {
        const GArray *points = g_array_index(data->series, Series, i).points;
        for (guint j = 0; j < points->len; j++)
            g_array_append_val(values, g_array_index(points, Point, j).x);
    }
    g_array_sort(values, chart_compare_x);
    double *value = (double *)values->data;
    guint kept = 0;
    for (guint i = 0; i < values->len; i++)
        if (!kept || value[i] != value[kept - 1])
            value[kept++] = value[i];
    return g_array_set_size(values, kept);
}

/* Where AT falls among evenly spaced VALUES. */
static double rank_of(const GArray *values, double at) {
    const double *value = (const double *)values->data;
    if (at < value[0])
        return -0.5;
    for (guint i = 1; i < values->len; i++)
        if (at < value[i])
            return i - 1 + (at - value[i - 1]) / (value[i] - value[i - 1]);
    return values->len - (at == value[values->len - 1] ? 1 : 0.5);
}

void chart_data_categorize(ChartData *data) {
    if (data->x.kind == AXIS_CATEGORIES)
        return;
    g_autoptr(GArray) values = chart_data_distinct_x(data);
    g_autoptr(Column) column =
        column_new(data->x.kind == AXIS_INSTANTS ? COLUMN_INSTANTS : COLUMN_NUMBERS, data->x.unit);
    for (guint i = 0; i < values->len; i++)
        column_add_number(column, g_array_index(values, double, i));
    g_autoptr(Column) texts = data->x.kind == AXIS_INSTANTS && values->len
                                  ? ticks_name_instants(&data->x, (const double *)values->data, values->len)
                                  : NULL;
    texts = texts ?: column_as_texts(column);
    axis_set_categories(&data->x, texts);
    for (guint i = 0; i < data->series->len; i++) {
        GArray *points = g_array_index(data->series, Series, i).points;
        for (guint j = 0; j < points->len; j++)
            g_array_index(points, Point, j).x = rank_of(values, g_array_index(points, Point, j).x);
    }
    for (guint i = 0; i < data->marks->len; i++) {
        Mark *mark = &g_array_index(data->marks, Mark, i);
        if (mark->on_x) {
            mark->at = rank_of(values, mark->at);
            mark->end = rank_of(values, mark->end);
        }
    }
}

void chart_data_pool(ChartData *data) {
    data->x.kind = AXIS_CATEGORIES;
    g_ptr_array_add(data->x.categories, g_strdup(""));
    for (guint i = 0; i < data->series->len; i++)
        for (guint j = 0; j < series_points(data, i)->len; j++)
            g_array_index(series_points(data, i), Point, j).x = 0;
}

void chart_data_mark_gaps(ChartData *data) {
    g_autoptr(GArray) values = chart_data_distinct_x(data);
    const double *value = (const double *)values->data;
    for (guint i = 0; i < data->series->len; i++) {
        GArray *points = series_points(data, i);
        guint count = points->len;
        for (guint j = 0, at = 0; j < count; j++, at++) {
            double x = g_array_index(points, Point, j).x;
            if (value[at] < x)
                g_array_append_vals(points, &(Point){.x = value[at], .y = NAN}, 1);
            while (value[at] < x)
                at++;
        }
        if (points->len > count)
            g_array_sort(points, chart_compare_x);
    }
}

/* Negative values stack downwards from zero. A series without a row at some x adds nothing there. */
void chart_data_stack(ChartData *data) {
    g_autoptr(GArray) values = chart_data_distinct_x(data);
    g_autofree double *above = g_new0(double, values->len);
    g_autofree double *below = g_new0(double, values->len);
    for (guint i = 0; i < data->series->len; i++) {
        GArray *points = series_points(data, i);
        for (guint j = 0, at = 0; j < points->len; j++) {
            Point *point = &g_array_index(points, Point, j);
            while (g_array_index(values, double, at) < point->x)
                at++;
            if (isnan(point->y))
                continue;
            double *total = point->y < 0 ? &below[at] : &above[at];
            point->base = *total;
            point->y = *total += point->y;
            point->measured = NULL;
            axis_include(&data->y, point->y);
        }
    }
}
