#include "draw/chart_data.h"

#include "draw/chart_columns.h"
#include "model/quantity.h"

#include <math.h>

static void series_clear(void *data) {
    Series *series = data;
    g_free(series->name);
    g_array_unref(series->points);
}

static void mark_clear(void *mark) {
    g_free(((Mark *)mark)->label);
}

void chart_data_free(ChartData *data) {
    axis_clear(&data->x);
    axis_clear(&data->y);
    g_array_unref(data->series);
    g_array_unref(data->marks);
    g_free(data);
}

bool point_interval(const Point *point, double *low, double *high) {
    return point->measured && quantity_interval(point->measured, low, high) && isfinite(*high - *low);
}

/* Of doubles, and of Points, which start with their x. */
static int compare_x(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static void set_categories(Axis *axis, const Column *texts) {
    axis->kind = AXIS_CATEGORIES;
    for (guint i = 0; i < texts->words->len; i++)
        g_ptr_array_add(axis->categories, g_strdup(texts->words->pdata[i]));
}

/* Returns the column to take positions from, or NULL for the number of the row. */
static Column *prepare_x(Axis *axis, const Column *column) {
    if (!column)
        return NULL;
    bool has_text = column_holds(column, VALUE_TEXT);
    if (!has_text && column_holds(column, VALUE_INSTANT)) {
        axis->kind = AXIS_INSTANTS;
    } else if (has_text || !column_unit(column, &axis->unit)) {
        Column *texts = column_as_texts(column);
        set_categories(axis, texts);
        return texts;
    }
    return column_ref(column);
}

static Point point_at(const Column *x, const Column *y, size_t row) {
    Point point = {row + 1.0, column_number(y, row), NULL};
    if (x)
        point.x = x->codes ? g_array_index(x->codes, guint32, row) : column_number(x, row);
    const Value *cell = y->cells ? y->cells->pdata[row] : NULL;
    if (!(fabs(point.y) < LARGEST_DRAWN))
        point.y = NAN;
    else if (cell && cell->type == VALUE_QUANTITY)
        point.measured = &cell->quantity;
    return point;
}

static char *series_name(const ChartColumns *columns, const Column *by, const char *group, const char *y) {
    if (!group)
        return g_strdup(y);
    const char *separator = columns->y->len > 1 ? ": " : "";
    bool speaks_for_itself = column_holds(by, VALUE_TEXT);
    return g_strconcat(speaks_for_itself ? "" : columns->by, speaks_for_itself ? "" : " = ", group, separator,
                       *separator ? y : "", NULL);
}

static bool read_series(ChartData *data, const Table *table, const ChartColumns *columns, GError **error) {
    const Column *by = columns->by ? table_find(table, columns->by, NULL) : NULL;
    g_autoptr(Column) groups = by ? column_as_texts(by) : NULL;
    size_t group_count = groups ? groups->words->len : 1, y_count = columns->y->len;
    if (group_count * y_count > MOST_SERIES)
        return fail(error, "this would be %zu series, and a chart has at most %d; filter the table first",
                    group_count * y_count, MOST_SERIES);
    for (size_t i = 0; i < group_count * y_count; i++) {
        const char *group = groups ? groups->words->pdata[i / y_count] : NULL;
        Series series = {series_name(columns, by, group, columns->y->pdata[i % y_count]),
                         g_array_new(FALSE, FALSE, sizeof(Point))};
        g_array_append_val(data->series, series);
    }
    g_autoptr(Column) x = prepare_x(&data->x, columns->x ? table_find(table, columns->x, NULL) : NULL);
    for (size_t i = y_count; i-- > 0;) {
        const Column *y = table_find(table, columns->y->pdata[i], NULL);
        Unit unit;
        if (column_unit(y, &unit))
            data->y.unit = unit;
        for (size_t row = 0; row < y->length; row++) {
            size_t group = groups ? g_array_index(groups->codes, guint32, row) : 0;
            Point point = point_at(x, y, row);
            if (fabs(point.x) < LARGEST_DRAWN)
                g_array_append_val(g_array_index(data->series, Series, group * y_count + i).points, point);
        }
    }
    return true;
}

static void survey_series(ChartData *data, GArray *points) {
    const Point *point = (const Point *)points->data;
    for (guint i = 1; i < points->len; i++) {
        if (point[i].x < point[i - 1].x) {
            g_array_sort(points, compare_x);
            break;
        }
    }
    for (guint i = 0; i < points->len; i++) {
        data->x_repeats |= i > 0 && point[i].x == point[i - 1].x;
        axis_include(&data->x, point[i].x);
        axis_include(&data->y, point[i].y);
        double low, high;
        if (point_interval(&point[i], &low, &high)) {
            axis_include(&data->y, low);
            axis_include(&data->y, high);
        }
    }
}

static char *joined(const GPtrArray *names) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    return g_string_free(text, FALSE);
}

static bool fail_empty(const Table *table, const char *name, GError **error) {
    g_autoptr(Value) cell = column_get(table_find(table, name, NULL), 0);
    bool explained = cell->type == VALUE_UNAVAILABLE;
    return fail(error, "there is nothing to draw: no row has both x and a value of \"%s\"%s%s", name,
                explained ? ": " : "", explained ? cell->unavailable.reason : "");
}

static bool read_chart(ChartData *data, const Chart *chart, const ChartColumns *columns, GError **error) {
    if (!read_series(data, chart->table, columns, error))
        return false;
    for (guint i = 0; i < data->series->len; i++)
        survey_series(data, g_array_index(data->series, Series, i).points);
    if (data->y.low > data->y.high)
        return fail_empty(chart->table, columns->y->pdata[0], error);
    const char *x_name = !columns->x ? "row" : g_str_equal(columns->x, TABLE_LABEL) ? "" : columns->x;
    data->x.name = g_strdup(chart->x_label ? chart->x_label : x_name);
    data->y.name = chart->y_label ? g_strdup(chart->y_label) : joined(columns->y);
    return !chart->marks || chart_data_add_marks(data, chart->marks, error);
}

ChartData *chart_data_new(const Chart *chart, GError **error) {
    g_autoptr(ChartData) data = g_new(ChartData, 1);
    *data = (ChartData){.x = axis_empty(),
                        .y = axis_empty(),
                        .series = g_array_new(FALSE, FALSE, sizeof(Series)),
                        .marks = g_array_new(FALSE, FALSE, sizeof(Mark))};
    g_array_set_clear_func(data->series, series_clear);
    g_array_set_clear_func(data->marks, mark_clear);
    ChartColumns columns;
    bool done = chart_columns_choose(chart, &columns, error) && read_chart(data, chart, &columns, error);
    g_ptr_array_unref(columns.y);
    return done ? g_steal_pointer(&data) : NULL;
}

GArray *chart_data_distinct_x(const ChartData *data) {
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < data->series->len; i++) {
        const GArray *points = g_array_index(data->series, Series, i).points;
        for (guint j = 0; j < points->len; j++)
            g_array_append_val(values, g_array_index(points, Point, j).x);
    }
    g_array_sort(values, compare_x);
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
    g_autoptr(Column) texts = column_as_texts(column);
    set_categories(&data->x, texts);
    for (guint i = 0; i < data->series->len; i++) {
        GArray *points = g_array_index(data->series, Series, i).points;
        for (guint j = 0; j < points->len; j++)
            g_array_index(points, Point, j).x = rank_of(values, g_array_index(points, Point, j).x);
    }
    for (guint i = 0; i < data->marks->len; i++) {
        Mark *mark = &g_array_index(data->marks, Mark, i);
        if (mark->on_x)
            mark->at = rank_of(values, mark->at);
    }
}
