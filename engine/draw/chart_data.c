#include "draw/chart_data.h"

#include "draw/chart_columns.h"
#include "model/quantity.h"

#include <math.h>
#include <string.h>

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
    g_array_unref(data->curves);
    g_array_unref(data->marks);
    g_free(data);
}

bool chart_fail_empty(GError **error, const char *reason) {
    g_set_error(error, CHART_EMPTY, 0, "There is nothing to draw: %s%s", reason,
                g_str_has_suffix(reason, ".") ? "" : ".");
    return false;
}

GArray *series_points(const ChartData *data, size_t series) {
    return g_array_index(data->series, Series, series).points;
}

bool series_is_ideal(const Series *curve) {
    return g_str_equal(curve->name, "ideal");
}

bool point_interval(const Point *point, double *low, double *high) {
    return point->measured && quantity_interval(point->measured, low, high) && isfinite(*high - *low);
}

int chart_compare_x(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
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
        axis_set_categories(axis, texts);
        return texts;
    }
    return column_ref(column);
}

static Point point_at(const Column *x, const Column *y, size_t row) {
    Point point = {.x = row + 1.0, .y = column_number(y, row)};
    if (x)
        point.x = x->codes ? g_array_index(x->codes, guint32, row) : column_number(x, row);
    const Value *cell = y->cells ? y->cells->pdata[row] : NULL;
    if (!(fabs(point.y) < LARGEST_DRAWN))
        point.y = NAN;
    else if (cell && cell->type == VALUE_QUANTITY)
        point.measured = &cell->quantity;
    return point;
}

static bool holds_at(const Column *column, size_t row) {
    const Value *cell = column && column->cells ? column->cells->pdata[row] : NULL;
    return cell && cell->type == VALUE_TRUTH && cell->truth.verdict == VERDICT_HOLDS;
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
    const Column *hollow = columns->hollow ? table_find(table, columns->hollow, NULL) : NULL;
    for (size_t i = y_count; i-- > 0;) {
        const Column *y = table_find(table, columns->y->pdata[i], NULL);
        Unit unit;
        if (column_unit(y, &unit))
            data->y.unit = unit;
        for (size_t row = 0; row < y->length; row++) {
            size_t group = groups ? g_array_index(groups->codes, guint32, row) : 0;
            Point point = point_at(x, y, row);
            point.hollow = holds_at(hollow, row);
            if (point.hollow)
                data->hollow = columns->hollow;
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
            g_array_sort(points, chart_compare_x);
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
    g_autofree char *reason =
        explained ? g_strdup_printf("\"%s\" is unavailable: %s", name, cell->unavailable.reason)
                  : g_strdup_printf("no row has both x and a value of \"%s\"", name);
    return chart_fail_empty(error, reason);
}

static bool read_curves(ChartData *data, const Table *curves, const char *x_name, GError **error) {
    const Column *x = table_find(curves, x_name ? x_name : "row", error);
    if (!x)
        return false;
    if (x->codes || data->x.kind == AXIS_CATEGORIES || table_width(curves) > MOST_CURVES + 1)
        return fail(error, "curves need numbers along x, and a chart has at most %d of them", MOST_CURVES);
    double ideal_limit = data->y.high + fabs(data->y.high) / 4;
    for (size_t i = 0; i < table_width(curves); i++) {
        const Column *y = table_column(curves, i);
        Unit unit;
        if (y == x || !column_unit(y, &unit))
            continue;
        if (!unit_same_dimension(unit, data->y.unit))
            return fail(error, "the curve \"%s\" is %s, but y is %s", table_name(curves, i),
                        unit_description(unit), unit_description(data->y.unit));
        Series curve = {g_strdup(table_name(curves, i)), g_array_new(FALSE, FALSE, sizeof(Point))};
        for (size_t row = 0; row < y->length; row++) {
            Point point = point_at(x, y, row);
            if (!(fabs(point.x) < LARGEST_DRAWN))
                continue;
            g_array_append_val(curve.points, point);
            axis_include(&data->x, point.x);
            axis_include(&data->y, series_is_ideal(&curve) && point.y > ideal_limit ? ideal_limit : point.y);
        }
        g_array_sort(curve.points, chart_compare_x);
        g_array_append_val(data->curves, curve);
    }
    return true;
}

static Spacing spacing_of(const Chart *chart, char letter) {
    return !chart->log ? SPACING_SUITABLE : strchr(chart->log, letter) ? SPACING_LOGARITHMIC : SPACING_LINEAR;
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
    data->x.asked = spacing_of(chart, 'x');
    data->y.asked = spacing_of(chart, 'y');
    if (chart->curves && !read_curves(data, chart->curves, columns->x, error))
        return false;
    return !chart->marks || chart_data_add_marks(data, chart->marks, error);
}

ChartData *chart_data_new(const Chart *chart, GError **error) {
    g_autoptr(ChartData) data = g_new(ChartData, 1);
    *data = (ChartData){.x = axis_empty(),
                        .y = axis_empty(),
                        .series = g_array_new(FALSE, FALSE, sizeof(Series)),
                        .curves = g_array_new(FALSE, FALSE, sizeof(Series)),
                        .marks = g_array_new(FALSE, FALSE, sizeof(Mark))};
    g_array_set_clear_func(data->series, series_clear);
    g_array_set_clear_func(data->curves, series_clear);
    g_array_set_clear_func(data->marks, mark_clear);
    ChartColumns columns;
    bool done = chart_columns_choose(chart, &columns, error) && read_chart(data, chart, &columns, error);
    g_ptr_array_unref(columns.y);
    return done ? g_steal_pointer(&data) : NULL;
}
