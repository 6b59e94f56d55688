#include "calc/selection.h"

#include "base/suggest.h"
#include "base/text.h"
#include "calc/operand.h"
#include "model/quantity.h"
#include "model/table.h"

#include <math.h>
#include <string.h>

static const char *const quantity_fields[] = {"low", "high", "runs", NULL};

static Value *runs_of(const Quantity *quantity) {
    if (!quantity->runs)
        return value_unavailable_in(quantity->unit, CAUSE_UNMEASURED, "only a repeated measurement has runs");
    Column *runs = column_new(COLUMN_NUMBERS, quantity->unit);
    memcpy(column_extend(runs, quantity->runs->len), quantity->runs->data,
           quantity->runs->len * sizeof(double));
    return value_list(runs);
}

static Value *field_of_quantity(const Quantity *quantity, const char *name) {
    if (g_str_equal(name, "runs"))
        return runs_of(quantity);
    if (quantity->no_interval)
        return value_unavailable_in(quantity->unit, CAUSE_UNMEASURED, quantity->no_interval);
    double low, high;
    quantity_spread(quantity, &low, &high);
    Value *end = value_number(g_str_equal(name, "low") ? low : high, quantity->unit);
    end->quantity.origin = quantity->origin;
    end->quantity.drift = quantity->drift;
    end->quantity.crowding = quantity->crowding;
    return end;
}

/* Takes PART. What is cut from a stand-in is one too. */
static Value *part_of(const Value *whole, Value *part) {
    part->open = whole->open;
    return part;
}

/* The row or rows with that label, or NULL. */
static Value *labelled_rows(const Value *value, const char *label) {
    const Column *labels = table_find(value->table, TABLE_LABEL, NULL);
    g_autoptr(GArray) rows = labels ? column_rows_with(labels, label) : NULL;
    if (!rows || rows->len == 0)
        return NULL;
    const guint32 *found = &g_array_index(rows, guint32, 0);
    return part_of(value, rows->len == 1 ? table_row(value->table, *found)
                                         : value_table(table_pick(value->table, found, rows->len)));
}

static Value *field_of_table(const Value *value, const char *name) {
    const Column *column = table_find(value->table, name, NULL);
    if (!column)
        return labelled_rows(value, name);
    /* Nothing is known of a stand-in's column but its unit, not even its length. */
    Unit unit;
    if (value->open)
        return unavailable_pending(column_unit(column, &unit) ? &unit : NULL);
    return value_list(column_ref(column));
}

static void offer_table(Suggester *names, const Table *table) {
    table_offer_names(table, names);
    const Column *labels = table_find(table, TABLE_LABEL, NULL);
    for (size_t i = 0; labels && labels->words && i < MIN(labels->words->len, SUGGESTER_ENOUGH); i++)
        suggester_offer(names, labels->words->pdata[i]);
}

static Value *unknown_field(const Value *value, const char *name, GError **error) {
    g_auto(Suggester) names = suggester_for(name);
    for (size_t i = 0; i < MIN(value_field_count(value), SUGGESTER_ENOUGH); i++)
        suggester_offer(&names, value_field(value, i)->name);
    for (size_t i = 0; value->type == VALUE_QUANTITY && quantity_fields[i]; i++)
        suggester_offer(&names, quantity_fields[i]);
    if (value->type == VALUE_TABLE)
        offer_table(&names, value->table);
    if (value->open && names.distance > 1)
        return unavailable_pending(NULL);
    if (value->type == VALUE_TABLE)
        fail(error, "the table has no column or row \"%s\"%s", name, suggester_hint(&names));
    else
        fail(error, "this is %s, and has no field \"%s\"%s", value_description(value), name,
             suggester_hint(&names));
    return NULL;
}

static Value *field_of_cell(const void *name, const Value *const *operands, GError **error) {
    const Value *value = operands[0];
    const Value *attached = value_get(value, name);
    if (attached)
        return value_ref(attached);
    bool of_quantity = g_strv_contains(quantity_fields, name);
    if (value->type == VALUE_UNAVAILABLE)
        return of_quantity ? value_ref(value) : unavailable_like(value, NULL);
    if (value->type == VALUE_QUANTITY && of_quantity)
        return field_of_quantity(&value->quantity, name);
    Value *found = value->type == VALUE_TABLE ? field_of_table(value, name) : NULL;
    return found ? found : unknown_field(value, name, error);
}

Value *selection_field(const Value *value, const char *name, GError **error) {
    const Value *attached = value_get(value, name);
    return attached ? value_ref(attached) : operand_broadcast(field_of_cell, name, &value, 1, error);
}

static Value *item_at(const Value *value, double position, GError **error) {
    bool is_table = value->type == VALUE_TABLE;
    size_t length = is_table ? table_rows(value->table) : value->list->length;
    double row = position < 0 ? position + length : position;
    if (row >= 0 && row < length)
        return is_table ? part_of(value, table_row(value->table, (size_t)row))
                        : column_get(value->list, (size_t)row);
    if (value->open)
        return unavailable_pending(NULL);
    fail(error, "there is nothing at position %g: this has %zu item%s, counted from 0", position, length,
         text_plural(length));
    return NULL;
}

Value *selection_index(const Value *value, const Value *index, GError **error) {
    g_autoptr(Value) key = operand_single(index);
    if (key->type == VALUE_TEXT)
        return selection_field(value, key->text, error);
    if (key->type == VALUE_UNAVAILABLE)
        return unavailable_like(operand_unavailable((const Value *[]){value, key}, 2), NULL);
    if (key->type != VALUE_QUANTITY || !unit_is_plain(key->quantity.unit) ||
        key->quantity.number != round(key->quantity.number)) {
        fail(error, "an index is a whole number, or a name in quotes");
        return NULL;
    }
    if (value->type == VALUE_UNAVAILABLE)
        return value_ref(value);
    if (value->type == VALUE_LIST || value->type == VALUE_TABLE)
        return item_at(value, key->quantity.number, error);
    fail(error, "only a list or a table has positions, and this is %s", value_description(value));
    return NULL;
}
