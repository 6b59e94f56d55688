#include "draw/chart_columns.h"

#include "draw/chart_data.h"

/* Only an x that repeats calls for series, but a log of events has too many values of x to count. */
enum { MOST_ROWS_COUNTED = 10000 };

static size_t distinct_count(const Column *column) {
    g_autoptr(Column) texts = column_as_texts(column);
    return texts->words->len;
}

static bool is_taken(const ChartColumns *columns, const char *name) {
    return g_strcmp0(name, columns->x) == 0 || g_strcmp0(name, columns->weight) == 0 ||
           g_ptr_array_find_with_equal_func(columns->by, name, g_str_equal, NULL) ||
           g_ptr_array_find_with_equal_func(columns->y, name, g_str_equal, NULL);
}

static bool any_column(G_GNUC_UNUSED const Column *column) {
    return true;
}

static bool has_quantities(const Column *column) {
    Unit unit;
    return column_unit(column, &unit);
}

static bool is_unavailable(const Column *column) {
    return column_holds(column, VALUE_UNAVAILABLE) && !column_holds(column, VALUE_TEXT);
}

/* Swept variables are exact, so they are packed; measurements are not. */
static bool is_sweep(const Column *column) {
    for (size_t row = 1; column->numbers && row < column->length; row++)
        if (column_number(column, row) != column_number(column, 0))
            return true;
    return false;
}

static bool has_runs(const Column *column) {
    for (size_t row = 0; column->cells && row < column->length; row++) {
        const Value *cell = column->cells->pdata[row];
        if (cell->type == VALUE_QUANTITY && cell->quantity.runs)
            return true;
    }
    return false;
}

static bool names_groups(const Column *column) {
    size_t count = column->words ? column->words->len : 0;
    return count > 1 && count <= MOST_SERIES && count < column->length;
}

static const char *first_free(const Table *table, const ChartColumns *columns,
                              bool (*suits)(const Column *)) {
    for (size_t i = 0; i < table_width(table); i++)
        if (!is_taken(columns, table_name(table, i)) && suits(table_column(table, i)))
            return table_name(table, i);
    return NULL;
}

/* Of the swept columns, which come before `wall`, the numbers with most values; or else any that varies. */
static const char *longest_sweep(const Table *table, const ChartColumns *columns) {
    const char *longest = NULL;
    size_t most = 1;
    bool has_wall = table_find(table, "wall", NULL);
    for (size_t i = 0; has_wall && !g_str_equal(table_name(table, i), "wall"); i++) {
        const Column *column = table_column(table, i);
        size_t count =
            is_taken(columns, table_name(table, i)) || !column->numbers ? 0 : distinct_count(column);
        if (count > most) {
            longest = table_name(table, i);
            most = count;
        }
    }
    return longest ? longest : first_free(table, columns, is_sweep);
}

/* A sweep as a file has it, such as "order, size, latency": a name that repeats, then a number that does too.
 */
static bool starts_with_series(const Table *table) {
    return table_width(table) >= 3 && table_rows(table) <= MOST_ROWS_COUNTED &&
           names_groups(table_column(table, 0)) && is_sweep(table_column(table, 1)) &&
           2 * distinct_count(table_column(table, 1)) <= table_rows(table);
}

static void choose_x(const Table *table, ChartColumns *columns) {
    const Column *labels = table_find(table, TABLE_LABEL, NULL);
    if (!labels && starts_with_series(table) && !is_taken(columns, table_name(table, 1)))
        columns->x = table_name(table, 1);
    else if (!labels)
        columns->x = first_free(table, columns, any_column);
    else if (distinct_count(labels) < labels->length || is_taken(columns, TABLE_LABEL))
        columns->x = longest_sweep(table, columns);
    if (labels && !columns->x && !names_groups(labels) && labels->length > distinct_count(labels))
        columns->x = first_free(table, columns, names_groups);
    bool leaves_no_y = !columns->y->len && !first_free(table, columns, has_quantities);
    if (!columns->x || leaves_no_y)
        columns->x = labels ? TABLE_LABEL : NULL;
}

/* How many rows the columns chosen so far tell apart. */
static size_t distinct_rows(const Table *table, const ChartColumns *columns) {
    g_autoptr(GPtrArray) names = g_ptr_array_copy(columns->by, NULL, NULL);
    if (columns->x)
        g_ptr_array_add(names, (char *)columns->x);
    g_autoptr(Column) groups = chart_groups(table, names);
    return groups->words->len;
}

/* Each row of a sweep measured something else, so the swept columns must keep them all apart. */
static void add_swept_columns(const Table *table, ChartColumns *columns) {
    size_t distinct = distinct_rows(table, columns);
    for (size_t i = 0; i < table_width(table) && distinct < table_rows(table); i++) {
        const Column *column = table_column(table, i);
        if (is_taken(columns, table_name(table, i)) || column->cells || distinct_count(column) > MOST_SERIES)
            continue;
        g_ptr_array_add(columns->by, (char *)table_name(table, i));
        size_t with_it = distinct_rows(table, columns);
        if (with_it == distinct)
            g_ptr_array_remove_index(columns->by, columns->by->len - 1);
        distinct = with_it;
    }
}

static void choose_by(const Table *table, Shape shape, ChartColumns *columns) {
    const Column *labels = table_find(table, TABLE_LABEL, NULL);
    const Column *y = table_find(table, columns->y->pdata[0], NULL);
    bool is_short = table_rows(table) <= MOST_ROWS_COUNTED;
    if (labels && !is_taken(columns, TABLE_LABEL) && names_groups(labels))
        g_ptr_array_add(columns->by, TABLE_LABEL);
    if (is_short && has_runs(y) && (labels || shape != SHAPE_SERIES)) {
        add_swept_columns(table, columns);
        return;
    }
    const char *groups =
        columns->by->len || shape == SHAPE_GROUPS ? NULL : first_free(table, columns, names_groups);
    if (groups && (shape == SHAPE_SAMPLES ||
                   (columns->x && is_short && distinct_rows(table, columns) < table_rows(table))))
        g_ptr_array_add(columns->by, (char *)groups);
    if (is_short && labels && shape == SHAPE_SERIES && columns->x && table_find(table, "wall", NULL))
        add_swept_columns(table, columns);
}

static bool check_y(const Table *table, const GPtrArray *names, GError **error) {
    Unit first = UNIT_NONE, unit;
    const char *first_name = NULL;
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        const Column *column = table_find(table, name, error);
        if (!column)
            return false;
        if (!column_unit(column, &unit)) {
            if (is_unavailable(column))
                continue;
            return fail(error, "the column \"%s\" holds no quantities; choose another for y", name);
        }
        if (first_name && !unit_same_dimension(first, unit))
            return fail(error, "\"%s\" is %s and \"%s\" is %s, so they cannot share an axis; draw two charts",
                        first_name, unit_description(first), name, unit_description(unit));
        first = unit;
        first_name = name;
    }
    return true;
}

static bool offer_y(const Table *table, ChartColumns *columns, const char *name) {
    if (!columns->y->len && name && table_find(table, name, NULL) && !is_taken(columns, name))
        g_ptr_array_add(columns->y, (char *)name);
    return columns->y->len > 0;
}

static bool is_time(const Column *column) {
    Unit unit;
    return column_unit(column, &unit) && unit_same_dimension(unit, UNIT_SECONDS);
}

/* A sample lies along x on the page, so `x` may name it; `y` then names the counts of binned rows. */
static void choose_sample(const Table *table, ChartColumns *columns) {
    if (columns->x) {
        columns->weight = columns->y->len ? columns->y->pdata[0] : NULL;
        if (!columns->weight && g_str_equal(columns->x, "low") && table_find(table, "count", NULL))
            columns->weight = "count";
        g_ptr_array_set_size(columns->y, 0);
        g_ptr_array_add(columns->y, (char *)g_steal_pointer(&columns->x));
    } else if (!columns->y->len && table_width(table) > 1 && table_find(table, "count", NULL)) {
        columns->weight = "count";
    }
}

static void choose_group(const Table *table, ChartColumns *columns) {
    if (table_find(table, TABLE_LABEL, NULL))
        choose_x(table, columns);
    else
        columns->x = first_free(table, columns, names_groups);
}

/* A sweep of two variables is a grid of its wall times. */
static void choose_grid(const Table *table, ChartColumns *columns) {
    if (!columns->weight && table_find(table, TABLE_LABEL, NULL) && table_find(table, "wall", NULL) &&
        !is_taken(columns, "wall"))
        columns->weight = "wall";
    if (!columns->x)
        choose_x(table, columns);
    if (!columns->weight)
        return;
    const char *sweep = table_find(table, TABLE_LABEL, NULL) ? longest_sweep(table, columns) : NULL;
    offer_y(table, columns, sweep);
    offer_y(table, columns, first_free(table, columns, names_groups));
    offer_y(table, columns, first_free(table, columns, any_column));
}

/* False if no column will do for y. */
static bool choose_axes(const Table *table, Shape shape, ChartColumns *columns) {
    if (shape == SHAPE_SAMPLES)
        choose_sample(table, columns);
    if (shape == SHAPE_GRID)
        choose_grid(table, columns);
    offer_y(table, columns, "wall");
    if (!columns->x && shape == SHAPE_SERIES)
        choose_x(table, columns);
    if (!columns->x && shape == SHAPE_GROUPS)
        choose_group(table, columns);
    if (shape != SHAPE_SERIES)
        offer_y(table, columns, first_free(table, columns, is_time));
    return offer_y(table, columns, first_free(table, columns, has_quantities)) ||
           offer_y(table, columns, first_free(table, columns, is_unavailable));
}

/* A stack of one series is no stack, so it takes the other columns of that dimension as its parts. */
static void add_parts(const Table *table, ChartColumns *columns) {
    Unit first, unit;
    if (!column_unit(table_find(table, columns->y->pdata[0], NULL), &first) ||
        g_str_equal(columns->y->pdata[0], "wall"))
        return;
    for (size_t i = 0; i < table_width(table); i++)
        if (!is_taken(columns, table_name(table, i)) && column_unit(table_column(table, i), &unit) &&
            unit_same_dimension(first, unit) &&
            (first.style == STYLE_PERCENT) == (unit.style == STYLE_PERCENT))
            g_ptr_array_add(columns->y, (char *)table_name(table, i));
}

static bool check_names(const Chart *chart, GError **error) {
    const char *names[] = {chart->x, chart->by, chart->hollow, chart->value};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i] && !table_find(chart->table, names[i], error))
            return false;
    for (const char *const *name = chart->y; name && *name; name++)
        if (!table_find(chart->table, *name, error))
            return false;
    return true;
}

static bool check_weight(const Table *table, const char *name, GError **error) {
    const Column *column = name ? table_find(table, name, NULL) : NULL;
    return !column || has_quantities(column) || is_unavailable(column) ||
           fail(error, "the column \"%s\" holds no quantities to count or to colour by", name);
}

bool chart_columns_choose(const Chart *chart, Shape shape, ChartColumns *columns, GError **error) {
    const Table *table = chart->table;
    *columns = (ChartColumns){chart->x, chart->value, chart->hollow, g_ptr_array_new(), g_ptr_array_new()};
    if (!table_rows(table))
        return chart_fail_empty(error, "the table has no rows");
    if (!check_names(chart, error))
        return false;
    if (chart->value && shape != SHAPE_GRID)
        return fail(error, "only type=heatmap has a `value`; name that column with `y`");
    for (const char *const *name = chart->y; name && *name; name++)
        g_ptr_array_add(columns->y, (char *)*name);
    if (chart->by)
        g_ptr_array_add(columns->by, (char *)chart->by);
    if (!choose_axes(table, shape, columns))
        return fail(error, "the table has no column of quantities for y");
    if (!check_weight(table, columns->weight, error))
        return false;
    if (shape == SHAPE_GRID)
        return (columns->y->len == 1 && !chart->by) ||
               fail(error, "a heat map has one column for y, and no `by`");
    if (!chart->by)
        choose_by(table, shape, columns);
    if (!chart->y && !columns->by->len && shape == SHAPE_SERIES &&
        (chart->stacked || g_strcmp0(chart->type, "area") == 0))
        add_parts(table, columns);
    return check_y(table, columns->y, error);
}

void chart_columns_clear(ChartColumns *columns) {
    g_ptr_array_unref(columns->y);
    g_ptr_array_unref(columns->by);
}
