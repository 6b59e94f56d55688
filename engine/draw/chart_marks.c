/* Reads the `marks` and the ranges of a chart. */
#include "draw/chart_data.h"
#include "model/format.h"

#include <math.h>

static bool axis_takes(const Axis *axis, const Value *value) {
    if (value->type == VALUE_INSTANT)
        return axis->kind == AXIS_INSTANTS;
    return value->type == VALUE_QUANTITY && axis->kind == AXIS_QUANTITIES &&
           unit_same_dimension(axis->unit, value->quantity.unit);
}

static double position_of(const Value *value) {
    return value->type == VALUE_INSTANT ? value->instant_s : value->quantity.number;
}

/* END may be NULL, or of no use to the axis, and there is then no span. */
static bool add_span(ChartData *data, const char *label, const Value *value, const Value *end, bool x_first,
                     GError **error) {
    if (value->type == VALUE_UNAVAILABLE)
        return true;
    if (value->type != VALUE_QUANTITY && value->type != VALUE_INSTANT)
        return fail(error, "a mark must be a quantity or an instant, not %s", value_description(value));
    g_autofree char *shown = format_value(value);
    bool on_x = x_first ? axis_takes(&data->x, value) : !axis_takes(&data->y, value);
    Axis *axis = on_x ? &data->x : &data->y;
    if (!axis_takes(axis, value))
        return fail(error, "the mark %s is %s, and neither axis is; give it the unit of x or y", shown,
                    value_description(value));
    double start = position_of(value), stop = end && axis_takes(axis, end) ? position_of(end) : start;
    double low = fmin(start, stop), high = fmax(start, stop);
    if (axis->fixed) {
        low = fmax(low, axis->low);
        high = fmin(high, axis->high);
    }
    if (low > high || fabs(low) >= LARGEST_DRAWN || fabs(high) >= LARGEST_DRAWN)
        return true;
    if (data->marks->len == MOST_MARKS)
        return fail(error, "a chart has at most %d marks; filter them first", MOST_MARKS);
    g_array_append_vals(data->marks, &(Mark){g_strdup(label ? label : shown), low, high, on_x}, 1);
    axis_include(axis, low);
    axis_include(axis, high);
    return true;
}

static bool add_mark(ChartData *data, const char *label, const Value *value, GError **error) {
    return add_span(data, label, value, NULL, false, error);
}

static bool add_list(ChartData *data, const Column *values, GError **error) {
    for (size_t row = 0; row < values->length; row++) {
        g_autoptr(Value) value = column_get(values, row);
        if (!add_mark(data, NULL, value, error))
            return false;
    }
    return true;
}

static const Column *first_column_of(const Table *table, ValueType type, const Column *except) {
    for (size_t i = 0; i < table_width(table); i++)
        if (table_column(table, i) != except && column_holds(table_column(table, i), type))
            return table_column(table, i);
    return NULL;
}

/* A table is a timeline, so its marks go on x if they can. */
static bool add_table(ChartData *data, const Table *table, GError **error) {
    const Column *ends = table_find(table, "end", NULL), *labels = first_column_of(table, VALUE_TEXT, ends);
    const Column *starts = data->x.kind == AXIS_INSTANTS ? first_column_of(table, VALUE_INSTANT, ends) : NULL;
    if (starts && !ends)
        ends = first_column_of(table, VALUE_INSTANT, starts);
    if (!starts)
        starts = first_column_of(table, VALUE_QUANTITY, ends);
    if (!starts && first_column_of(table, VALUE_INSTANT, NULL) && table_rows(table))
        return fail(error, "these marks are instants, but x is not; if x counts time since 1970, give its "
                           "data block columns: {NAME: instant}");
    if (!starts)
        return !table_rows(table) ||
               fail(error, "a table of marks needs a column of quantities, or of instants for a time axis");
    for (size_t row = 0; row < starts->length; row++) {
        g_autoptr(Value) start = column_get(starts, row);
        g_autoptr(Value) end = ends ? column_get(ends, row) : NULL;
        if (!add_span(data, labels ? column_text(labels, row) : NULL, start, end, true, error))
            return false;
    }
    return true;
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
                 : marks->type == VALUE_LIST   ? add_list(data, marks->list, error)
                                               : add_mark(data, NULL, marks, error);
    g_array_sort(data->marks, compare_marks);
    return added;
}

bool axis_fix_range(Axis *axis, const Value *range, const char *option, GError **error) {
    if (!range || range->type == VALUE_UNAVAILABLE)
        return true;
    if (range->type != VALUE_LIST || range->list->length != 2)
        return fail(error, "`%s` is a list of two ends, such as [0 s, 5 s]", option);
    double ends[2];
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        g_autoptr(Value) end = column_get(range->list, i);
        if (end->type == VALUE_UNAVAILABLE)
            return true;
        bool is_zero =
            axis->kind == AXIS_QUANTITIES && end->type == VALUE_QUANTITY && end->quantity.number == 0;
        if (!is_zero && !axis_takes(axis, end))
            return fail(error, "an end of `%s` is %s, but the axis shows %s", option, value_description(end),
                        axis->kind == AXIS_INSTANTS     ? "instants"
                        : axis->kind == AXIS_CATEGORIES ? "names"
                                                        : unit_description(axis->unit));
        ends[i] = position_of(end);
    }
    if (ends[0] >= ends[1] || ends[0] <= -LARGEST_DRAWN || ends[1] >= LARGEST_DRAWN)
        return fail(error, "the ends of `%s` must be finite, and the lower comes first", option);
    axis_include(axis, ends[0]);
    axis_include(axis, ends[1]);
    axis->low = ends[0];
    axis->high = ends[1];
    axis->fixed = true;
    return true;
}
