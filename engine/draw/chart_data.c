#include "draw/chart_data.h"

#include "model/quantity.h"
#include "model/zone.h"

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
static Column *prepare_axis(Axis *axis, const Column *column) {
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
    axis->unit = sweep_unit(column);
    return column_ref(column);
}

static double position_at(const Column *column, size_t row) {
    return column->codes ? g_array_index(column->codes, guint32, row) : column_number(column, row);
}

Point point_of_row(const Column *x, const Column *y, size_t row) {
    Point point = {.x = x ? position_at(x, row) : row + 1.0, .y = position_at(y, row), .weight = 1};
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

static bool name_series(ChartData *data, const Column *groups, const GPtrArray *y, GError **error) {
    size_t count = (size_t)(groups ? groups->words->len : 1) * y->len;
    if (count > MOST_SERIES)
        return fail(error, "this would be %zu series, and a chart has at most %d; filter the table first",
                    count, MOST_SERIES);
    for (size_t i = 0; i < count; i++) {
        const char *column = y->pdata[i % y->len];
        char *name =
            groups ? g_strconcat(groups->words->pdata[i / y->len], y->len > 1 ? ": " : NULL, column, NULL)
                   : g_strdup(column);
        g_array_append_vals(data->series, &(Series){name, g_array_new(FALSE, FALSE, sizeof(Point))}, 1);
    }
    return true;
}

static const Column *column_named(const Table *table, const char *name) {
    return name ? table_find(table, name, NULL) : NULL;
}

static void read_points(ChartData *data, const Table *table, const ChartColumns *columns, const Column *x,
                        const Column *y, const Column *groups, size_t y_index) {
    const Column *hollow = column_named(table, columns->hollow),
                 *weights = column_named(table, columns->weight);
    for (size_t row = 0; row < y->length; row++) {
        Point point = point_of_row(x, y, row);
        if (data->x.fixed ? !(point.x >= data->x.low && point.x <= data->x.high)
                          : !(fabs(point.x) < LARGEST_DRAWN))
            continue;
        point.hollow = holds_at(hollow, row);
        if (point.hollow)
            data->hollow = columns->hollow;
        if (weights)
            point.weight = column_number(weights, row);
        if (!(fabs(point.weight) < LARGEST_DRAWN))
            point.y = NAN;
        size_t group = groups ? g_array_index(groups->codes, guint32, row) : 0;
        g_array_append_val(series_points(data, group * columns->y->len + y_index), point);
    }
}

static bool read_series(ChartData *data, const Chart *chart, Shape shape, const ChartColumns *columns,
                        GError **error) {
    const Table *table = chart->table;
    g_autoptr(Column) groups = columns->by->len ? chart_groups(table, columns->by) : NULL;
    g_autoptr(Column) x = prepare_axis(&data->x, column_named(table, columns->x));
    if (!name_series(data, groups, columns->y, error) ||
        (shape != SHAPE_SAMPLES && !axis_fix_range(&data->x, chart->x_range, "xrange", error)))
        return false;
    for (size_t i = columns->y->len; i-- > 0;) {
        const Column *cells = column_named(table, columns->y->pdata[i]);
        g_autoptr(Column) y = shape == SHAPE_GRID ? prepare_axis(&data->y, cells) : column_ref(cells);
        Unit unit;
        if (column_unit(y, &unit))
            data->y.unit = sweep_unit(y);
        read_points(data, table, columns, x, y, groups, i);
    }
    data->weight_name = columns->weight;
    if (columns->weight)
        column_unit(column_named(table, columns->weight), &data->weight_unit);
    return true;
}

static void survey_series(ChartData *data, GArray *points, bool in_order) {
    const Point *point = (const Point *)points->data;
    for (guint i = 1; in_order && i < points->len; i++) {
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

static bool fail_empty(const ChartData *data, const Table *table, const char *name, GError **error) {
    g_autoptr(Value) cell = column_get(table_find(table, name, NULL), 0);
    bool explained = cell->type == VALUE_UNAVAILABLE;
    if (!explained && data->x.fixed)
        return chart_fail_empty(error, "no value lies within `xrange`");
    g_autofree char *reason =
        explained ? g_strdup_printf("\"%s\" is unavailable: %s", name, cell->unavailable.reason)
                  : g_strdup_printf("no row has both x and a value of \"%s\"", name);
    return chart_fail_empty(error, reason);
}

static Spacing spacing_of(const Chart *chart, char letter) {
    return !chart->log ? SPACING_SUITABLE : strchr(chart->log, letter) ? SPACING_LOGARITHMIC : SPACING_LINEAR;
}

static bool set_zone(Axis *axis, const char *name, GError **error) {
    GTimeZone *zone = zone_named(name, error);
    if (!zone)
        return false;
    g_time_zone_unref(axis->zone);
    axis->zone = zone;
    return true;
}

static bool read_chart(ChartData *data, const Chart *chart, Shape shape, GError **error) {
    g_auto(ChartColumns) columns = {0};
    if (!chart_columns_choose(chart, shape, &columns, error) ||
        !read_series(data, chart, shape, &columns, error))
        return false;
    for (guint i = 0; i < data->series->len; i++)
        survey_series(data, series_points(data, i), shape != SHAPE_GRID);
    if (data->y.low > data->y.high)
        return fail_empty(data, chart->table, columns.weight ? columns.weight : columns.y->pdata[0], error);
    const char *x_name = !columns.x                            ? (shape == SHAPE_GROUPS ? "" : "row")
                         : g_str_equal(columns.x, TABLE_LABEL) ? ""
                                                               : columns.x;
    if (shape == SHAPE_GROUPS && !columns.x)
        chart_data_pool(data);
    data->x.name = g_strdup(chart->x_label ? chart->x_label : x_name);
    data->y.name = chart->y_label && shape != SHAPE_SAMPLES ? g_strdup(chart->y_label) : joined(columns.y);
    data->x.asked = spacing_of(chart, 'x');
    data->y.asked = spacing_of(chart, 'y');
    if (chart->zone && !set_zone(&data->x, chart->zone, error))
        return false;
    if (shape == SHAPE_SAMPLES)
        return true;
    return axis_fix_range(&data->y, chart->y_range, "yrange", error) &&
           (!chart->curves || chart_data_add_curves(data, chart->curves, columns.x, error)) &&
           (!chart->marks || chart_data_add_marks(data, chart->marks, error));
}

ChartData *chart_data_new(const Chart *chart, Shape shape, GError **error) {
    g_autoptr(ChartData) data = g_new(ChartData, 1);
    *data = (ChartData){.x = axis_empty(),
                        .y = axis_empty(),
                        .series = g_array_new(FALSE, FALSE, sizeof(Series)),
                        .curves = g_array_new(FALSE, FALSE, sizeof(Series)),
                        .marks = g_array_new(FALSE, FALSE, sizeof(Mark)),
                        .chart = chart};
    g_array_set_clear_func(data->series, series_clear);
    g_array_set_clear_func(data->curves, series_clear);
    g_array_set_clear_func(data->marks, mark_clear);
    return read_chart(data, chart, shape, error) ? g_steal_pointer(&data) : NULL;
}
