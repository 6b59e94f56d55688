/* Reads the `marks` of a chart. */
#include "draw/chart_columns.h"
#include "draw/chart_data.h"
#include "model/format.h"

#include <math.h>

static bool axis_takes(const Axis *axis, const Value *value) {
    if (value->type == VALUE_INSTANT)
        return axis->kind == AXIS_INSTANTS;
    return axis->kind == AXIS_QUANTITIES && unit_same_dimension(axis->unit, value->quantity.unit);
}

static bool add_mark(ChartData *data, const char *label, const Value *value, GError **error) {
    if (value->type == VALUE_UNAVAILABLE)
        return true;
    if (value->type != VALUE_QUANTITY && value->type != VALUE_INSTANT)
        return fail(error, "a mark must be a quantity or an instant, not %s", value_description(value));
    g_autofree char *shown = format_value(value);
    bool on_x = !axis_takes(&data->y, value);
    if (on_x && !axis_takes(&data->x, value))
        return fail(error, "the mark %s is %s, and neither axis is; give it the unit of x or y", shown,
                    value_description(value));
    if (data->marks->len == MOST_MARKS)
        return fail(error, "a chart has at most %d marks; filter them first", MOST_MARKS);
    double at = value->type == VALUE_INSTANT ? value->instant_s : value->quantity.number;
    if (fabs(at) < LARGEST_DRAWN) {
        g_array_append_vals(data->marks, &(Mark){g_strdup(label ? label : shown), at, on_x}, 1);
        axis_include(on_x ? &data->x : &data->y, at);
    }
    return true;
}

static bool add_column(ChartData *data, const Column *labels, const Column *values, GError **error) {
    for (size_t row = 0; row < values->length; row++) {
        g_autoptr(Value) value = column_get(values, row);
        if (!add_mark(data, labels ? column_text(labels, row) : NULL, value, error))
            return false;
    }
    return true;
}

static const Column *first_column_of(const Table *table, ValueType type) {
    for (size_t i = 0; i < table_width(table); i++)
        if (column_holds(table_column(table, i), type))
            return table_column(table, i);
    return NULL;
}

static bool add_table(ChartData *data, const Table *table, GError **error) {
    const Column *values = data->x.kind == AXIS_INSTANTS ? first_column_of(table, VALUE_INSTANT) : NULL;
    if (!values)
        values = first_column_of(table, VALUE_QUANTITY);
    if (!values)
        return !table_rows(table) ||
               fail(error, "a table of marks needs a column of quantities, or of instants for a time axis");
    return add_column(data, first_column_of(table, VALUE_TEXT), values, error);
}

static bool add_record(ChartData *data, const Value *record, GError **error) {
    for (size_t i = 0; i < value_field_count(record); i++)
        if (!add_mark(data, value_field(record, i)->name, value_field(record, i)->value, error))
            return false;
    return true;
}

static int compare_marks(const void *a, const void *b) {
    const Mark *left = a, *right = b;
    return (left->at > right->at) - (left->at < right->at);
}

bool chart_data_add_marks(ChartData *data, const Value *marks, GError **error) {
    bool added = marks->type == VALUE_TABLE    ? add_table(data, marks->table, error)
                 : marks->type == VALUE_RECORD ? add_record(data, marks, error)
                 : marks->type == VALUE_LIST   ? add_column(data, NULL, marks->list, error)
                                               : add_mark(data, NULL, marks, error);
    g_array_sort(data->marks, compare_marks);
    return added;
}
