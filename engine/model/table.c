#include "model/table.h"

#include "base/text.h"

Table *table_new(void) {
    Table *table = g_new(Table, 1);
    table->names = g_ptr_array_new_with_free_func(g_free);
    table->columns = g_ptr_array_new_with_free_func((GDestroyNotify)column_unref);
    return table;
}

void table_free(Table *table) {
    g_ptr_array_unref(table->names);
    g_ptr_array_unref(table->columns);
    g_free(table);
}

Column *table_set(Table *table, const char *name, Column *column) {
    guint index;
    if (g_ptr_array_find_with_equal_func(table->names, name, g_str_equal, &index)) {
        column_unref(table->columns->pdata[index]);
        table->columns->pdata[index] = column;
    } else {
        g_ptr_array_add(table->names, text_clean(name, -1));
        g_ptr_array_add(table->columns, column);
    }
    return column;
}

static void pad(Column *column, const char *name, size_t length) {
    while (column->length < length)
        column_add(column, value_unavailable(CAUSE_UNMEASURED, "this row has no %s", name));
}

void table_add_row(Table *table, const Value *record) {
    size_t rows = table_rows(table);
    for (size_t i = 0; i < value_field_count(record); i++) {
        const Field *field = value_field(record, i);
        Column *column = table_find(table, field->name, NULL);
        if (!column)
            column = table_set(table, field->name, column_new(COLUMN_CELLS, UNIT_NONE));
        pad(column, field->name, rows);
        column_add(column, value_ref(field->value));
    }
    for (size_t i = 0; i < table_width(table); i++)
        pad(table_column(table, i), table_name(table, i), rows + 1);
}

size_t table_rows(const Table *table) {
    return table_width(table) ? table_column(table, 0)->length : 0;
}

size_t table_width(const Table *table) {
    return table->columns->len;
}

const char *table_name(const Table *table, size_t index) {
    return table->names->pdata[index];
}

Column *table_column(const Table *table, size_t index) {
    return table->columns->pdata[index];
}

void table_offer_names(const Table *table, Suggester *names) {
    for (size_t i = 0; i < table_width(table); i++)
        suggester_offer(names, table_name(table, i));
}

bool table_is_likely_slip(const Table *table, const char *name) {
    g_auto(Suggester) names = suggester_for(name);
    table_offer_names(table, &names);
    return names.nearest && names.distance <= 1;
}

Column *table_find(const Table *table, const char *name, GError **error) {
    guint index;
    if (g_ptr_array_find_with_equal_func(table->names, name, g_str_equal, &index))
        return table_column(table, index);
    if (error) {
        g_auto(Suggester) names = suggester_for(name);
        table_offer_names(table, &names);
        fail(error, "the table has no column \"%s\"%s", name, suggester_hint(&names));
    }
    return NULL;
}

Value *table_row(const Table *table, size_t row) {
    Value *record = value_record();
    for (size_t i = 0; i < table_width(table); i++)
        value_set(record, table_name(table, i), column_get(table_column(table, i), row));
    return record;
}

Table *table_pick(const Table *table, const guint32 *rows, size_t count) {
    Table *picked = table_new();
    for (size_t i = 0; i < table_width(table); i++)
        table_set(picked, table_name(table, i), column_pick(table_column(table, i), rows, count));
    return picked;
}

void table_append(Table *table, const Table *more) {
    size_t rows = table_rows(table);
    for (size_t i = 0; i < table_width(more); i++) {
        const Column *added = table_column(more, i);
        Column *column = table_find(table, table_name(more, i), NULL);
        if (!column) {
            column = table_set(table, table_name(more, i), column_new(added->type, added->unit));
            column_add_gaps(column, rows);
        }
        column_append(column, added);
    }
    for (size_t i = 0; i < table_width(table); i++)
        column_add_gaps(table_column(table, i), rows + table_rows(more) - table_column(table, i)->length);
}
