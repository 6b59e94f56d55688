#include "draw/chart_columns.h"

#include "draw/chart_data.h"
#include "model/format.h"

#include <math.h>

bool column_holds(const Column *column, ValueType type) {
    static const ValueType packed[] = {
        [COLUMN_NUMBERS] = VALUE_QUANTITY, [COLUMN_INSTANTS] = VALUE_INSTANT, [COLUMN_TEXTS] = VALUE_TEXT};
    if (!column->cells)
        return packed[column->type] == type;
    for (size_t row = 0; row < column->length; row++)
        if (((const Value *)column->cells->pdata[row])->type == type)
            return true;
    return false;
}

/* Numbers that are shown alike, such as 1.001 and 1.002, must still be told apart. */
static char *distinct_name(const Column *texts, const Value *cell, double number) {
    g_autofree char *name = format_value(cell);
    if (isnan(number) || !g_hash_table_contains(texts->code_of, name))
        return g_steal_pointer(&name);
    return g_strdup_printf("%s (%.15g)", name, number);
}

Column *column_as_texts(const Column *column) {
    if (column->type == COLUMN_TEXTS)
        return column_ref(column);
    Column *texts = column_new(COLUMN_TEXTS, UNIT_NONE);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_double_hash, g_double_equal, g_free, g_free);
    for (size_t row = 0; row < column->length; row++) {
        double number = column_number(column, row);
        const char *known = g_hash_table_lookup(names, &number);
        g_autoptr(Value) cell = known ? NULL : column_get(column, row);
        g_autofree char *name = known ? NULL : distinct_name(texts, cell, number);
        column_add_text(texts, known ? known : name);
        if (!known && !isnan(number))
            g_hash_table_insert(names, g_memdup2(&number, sizeof number), g_steal_pointer(&name));
    }
    return texts;
}

static size_t distinct_count(const Column *column) {
    g_autoptr(Column) texts = column_as_texts(column);
    return texts->words->len;
}

static bool is_taken(const ChartColumns *columns, const char *name) {
    return g_strcmp0(name, columns->x) == 0 || g_strcmp0(name, columns->by) == 0 ||
           g_ptr_array_find_with_equal_func(columns->y, name, g_str_equal, NULL);
}

static bool any_column(G_GNUC_UNUSED const Column *column) {
    return true;
}

static bool has_quantities(const Column *column) {
    Unit unit;
    return column_unit(column, &unit);
}

/* Swept variables are exact, so they are packed; measurements are not. */
static bool is_sweep(const Column *column) {
    for (size_t row = 1; column->numbers && row < column->length; row++)
        if (column_number(column, row) != column_number(column, 0))
            return true;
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

static void choose_x(const Table *table, ChartColumns *columns) {
    const Column *labels = table_find(table, TABLE_LABEL, NULL);
    if (!labels)
        columns->x = first_free(table, columns, any_column);
    else if (distinct_count(labels) < labels->length || is_taken(columns, TABLE_LABEL))
        columns->x = first_free(table, columns, is_sweep);
    bool leaves_no_y = !columns->y->len && !first_free(table, columns, has_quantities);
    if (!columns->x || leaves_no_y)
        columns->x = labels ? TABLE_LABEL : NULL;
}

static const char *choose_by(const Table *table, const ChartColumns *columns) {
    const Column *labels = table_find(table, TABLE_LABEL, NULL);
    if (labels && !is_taken(columns, TABLE_LABEL) && names_groups(labels))
        return TABLE_LABEL;
    const char *groups = columns->x ? first_free(table, columns, names_groups) : NULL;
    const Column *x = groups ? table_find(table, columns->x, NULL) : NULL;
    /* Only an x that repeats calls for series; a log of events has too many values of x to count. */
    return x && x->length <= 10000 && distinct_count(x) < x->length ? groups : NULL;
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
            if (column_holds(column, VALUE_UNAVAILABLE) && !column_holds(column, VALUE_TEXT))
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

bool chart_columns_choose(const Chart *chart, ChartColumns *columns, GError **error) {
    const Table *table = chart->table;
    *columns = (ChartColumns){chart->x, chart->by, chart->hollow, g_ptr_array_new()};
    if (!table_rows(table))
        return chart_fail_empty(error, "the table has no rows");
    if ((chart->x && !table_find(table, chart->x, error)) ||
        (chart->by && !table_find(table, chart->by, error)) ||
        (chart->hollow && !table_find(table, chart->hollow, error)))
        return false;
    for (const char *const *name = chart->y; name && *name; name++)
        g_ptr_array_add(columns->y, (char *)*name);
    if (!columns->y->len && table_find(table, "wall", NULL) && !is_taken(columns, "wall"))
        g_ptr_array_add(columns->y, "wall");
    if (!columns->x)
        choose_x(table, columns);
    if (!columns->y->len) {
        const char *name = first_free(table, columns, has_quantities);
        if (!name)
            return fail(error, "there is nothing to draw: the table has no column of quantities for y");
        g_ptr_array_add(columns->y, (char *)name);
    }
    if (!columns->by)
        columns->by = choose_by(table, columns);
    return check_y(table, columns->y, error);
}
