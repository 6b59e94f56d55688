#include "model/column.h"

#include "base/text.h"

#include <math.h>

static void column_init(Column *column, ColumnType type, Unit unit) {
    *column = (Column){.type = type, .unit = unit};
    if (type == COLUMN_CELLS) {
        column->cells = g_ptr_array_new_with_free_func((GDestroyNotify)value_unref);
    } else if (type == COLUMN_TEXTS) {
        column->codes = g_array_new(FALSE, FALSE, sizeof(guint32));
        column->words = g_ptr_array_new_with_free_func(g_free);
        column->code_of = g_hash_table_new(g_str_hash, g_str_equal);
    } else {
        column->numbers = g_array_new(FALSE, FALSE, sizeof(double));
    }
}

static void column_clear(void *data) {
    Column *column = data;
    g_clear_pointer(&column->numbers, g_array_unref);
    g_clear_pointer(&column->codes, g_array_unref);
    g_clear_pointer(&column->code_of, g_hash_table_unref);
    g_clear_pointer(&column->words, g_ptr_array_unref);
    g_clear_pointer(&column->cells, g_ptr_array_unref);
}

Column *column_new(ColumnType type, Unit unit) {
    Column *column = g_rc_box_new(Column);
    column_init(column, type, unit);
    return column;
}

Column *column_ref(const Column *column) {
    return g_rc_box_acquire((Column *)column);
}

void column_unref(Column *column) {
    g_rc_box_release_full(column, column_clear);
}

void column_add_number(Column *column, double number) {
    g_array_append_val(column->numbers, number);
    column->length++;
}

double *column_extend(Column *column, size_t count) {
    column->length += count;
    g_array_set_size(column->numbers, column->length);
    return count ? &g_array_index(column->numbers, double, column->length - count) : NULL;
}

void column_add_text(Column *column, const char *text) {
    void *code;
    if (!g_hash_table_lookup_extended(column->code_of, text, NULL, &code)) {
        g_autofree char *word = text_clean(text, -1);
        if (!g_hash_table_lookup_extended(column->code_of, word, NULL, &code)) {
            code = GUINT_TO_POINTER(column->words->len);
            g_hash_table_insert(column->code_of, word, code);
            g_ptr_array_add(column->words, g_steal_pointer(&word));
        }
    }
    g_array_append_vals(column->codes, &(guint32){GPOINTER_TO_UINT(code)}, 1);
    column->length++;
}

ColumnType column_packing(const Value *cell) {
    if (cell->fields)
        return COLUMN_CELLS;
    if (cell->type == VALUE_QUANTITY) {
        const Quantity *quantity = &cell->quantity;
        bool exact = !quantity->runs && !quantity->replicates && !quantity->no_interval && !quantity->origin;
        return exact ? COLUMN_NUMBERS : COLUMN_CELLS;
    }
    return cell->type == VALUE_TEXT      ? COLUMN_TEXTS
           : cell->type == VALUE_INSTANT ? COLUMN_INSTANTS
                                         : COLUMN_CELLS;
}

/* A share among counts would be shown as a count, and a count among shares as a percentage. */
static bool shares_packing(Unit a, Unit b) {
    return unit_same_dimension(a, b) && (a.style == STYLE_PERCENT) == (b.style == STYLE_PERCENT);
}

static void unpack(Column *column) {
    Column cells;
    column_init(&cells, COLUMN_CELLS, UNIT_NONE);
    for (; cells.length < column->length; cells.length++)
        g_ptr_array_add(cells.cells, column_get(column, cells.length));
    column_clear(column);
    *column = cells;
}

void column_add(Column *column, Value *cell) {
    g_autoptr(Value) owned = cell;
    ColumnType packing = column_packing(cell);
    Unit unit = packing == COLUMN_NUMBERS ? cell->quantity.unit : UNIT_NONE;
    if (column->length == 0) {
        column_clear(column);
        column_init(column, packing, unit);
    }
    if (column->type != COLUMN_CELLS && (column->type != packing || !shares_packing(unit, column->unit)))
        unpack(column);
    if (column->type == COLUMN_CELLS) {
        g_ptr_array_add(column->cells, g_steal_pointer(&owned));
        column->length++;
    } else if (column->type == COLUMN_TEXTS) {
        column_add_text(column, cell->text);
    } else {
        column_add_number(column, packing == COLUMN_NUMBERS ? cell->quantity.number : cell->instant_s);
    }
}

void column_add_gaps(Column *column, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (column->numbers)
            column_add_number(column, NAN);
        else if (column->codes)
            column_add_text(column, "");
        else
            column_add(column, value_unavailable(CAUSE_UNMEASURED, "there is no value here"));
    }
}

void column_append(Column *column, const Column *more) {
    bool alike = column->type == more->type && shares_packing(column->unit, more->unit);
    if (alike && column->numbers) {
        g_array_append_vals(column->numbers, more->numbers->data, more->length);
        column->length += more->length;
        return;
    }
    for (size_t row = 0; row < more->length; row++) {
        if (alike && column->codes)
            column_add_text(column, column_text(more, row));
        else
            column_add(column, column_get(more, row));
    }
}

Value *column_get(const Column *column, size_t row) {
    if (column->type == COLUMN_CELLS)
        return value_ref(column->cells->pdata[row]);
    if (column->type == COLUMN_TEXTS)
        return value_text(column_text(column, row));
    double number = column_number(column, row);
    if (column->type == COLUMN_NUMBERS)
        return value_number(number, column->unit);
    return isnan(number) ? value_unavailable(CAUSE_UNMEASURED, "there is no time here")
                         : value_instant(number);
}

double column_number(const Column *column, size_t row) {
    if (column->numbers)
        return g_array_index(column->numbers, double, row);
    const Value *cell = column->cells ? column->cells->pdata[row] : NULL;
    if (cell && cell->type == VALUE_QUANTITY)
        return cell->quantity.number;
    return cell && cell->type == VALUE_INSTANT ? cell->instant_s : NAN;
}

const char *column_text(const Column *column, size_t row) {
    if (column->codes)
        return column->words->pdata[g_array_index(column->codes, guint32, row)];
    const Value *cell = column->cells ? column->cells->pdata[row] : NULL;
    return cell && cell->type == VALUE_TEXT ? cell->text : NULL;
}

bool value_lists(const Value *list, const char *text) {
    for (size_t i = 0; list && i < list->list->length; i++)
        if (g_strcmp0(column_text(list->list, i), text) == 0)
            return true;
    return false;
}

bool column_unit(const Column *column, Unit *unit) {
    *unit = column->unit;
    for (size_t row = 0; column->cells && row < column->length; row++) {
        const Value *cell = column->cells->pdata[row];
        if (cell->type == VALUE_QUANTITY || (cell->type == VALUE_UNAVAILABLE && cell->unavailable.has_unit)) {
            *unit = cell->type == VALUE_QUANTITY ? cell->quantity.unit : cell->unavailable.unit;
            return true;
        }
    }
    return column->type == COLUMN_NUMBERS;
}

Column *column_pick(const Column *column, const guint32 *rows, size_t count) {
    Column *picked = column_new(column->type, column->unit);
    if (picked->numbers) {
        double *numbers = column_extend(picked, count);
        for (size_t i = 0; i < count; i++)
            numbers[i] = g_array_index(column->numbers, double, rows[i]);
        return picked;
    }
    for (size_t i = 0; i < count; i++) {
        if (column->type == COLUMN_TEXTS)
            column_add_text(picked, column_text(column, rows[i]));
        else
            column_add(picked, column_get(column, rows[i]));
    }
    return picked;
}
