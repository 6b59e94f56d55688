#include "model/column.h"

#include "base/text.h"

#include <math.h>

/* Chains of the rows that share a word. A row is counted from 1 here, and 0 ends a chain. */
struct RowIndex {
    size_t length;   /* of the column when this was made */
    guint32 links[]; /* for each row the next, and then for each word its first */
};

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
    g_free(column->index);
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

static guint32 code_for(Column *column, const char *text) {
    void *code;
    if (!g_hash_table_lookup_extended(column->code_of, text, NULL, &code)) {
        g_autofree char *word = text_clean(text, -1);
        if (!g_hash_table_lookup_extended(column->code_of, word, NULL, &code)) {
            code = GUINT_TO_POINTER(column->words->len);
            g_hash_table_insert(column->code_of, word, code);
            g_ptr_array_add(column->words, g_steal_pointer(&word));
        }
    }
    return GPOINTER_TO_UINT(code);
}

void column_add_text(Column *column, const char *text) {
    g_array_append_vals(column->codes, &(guint32){code_for(column, text)}, 1);
    column->length++;
}

/* Adds ROWS of the TEXTS column FROM, or its first COUNT if ROWS is NULL. Each word is looked up once, unless
 * the rows are too few to pay for a list of all the words. */
static void add_texts(Column *column, const Column *from, const guint32 *rows, size_t count) {
    g_autofree guint32 *known = count >= from->words->len / 16 ? g_new0(guint32, from->words->len) : NULL;
    g_array_set_size(column->codes, column->length + count);
    for (size_t i = 0; i < count; i++) {
        guint32 old = g_array_index(from->codes, guint32, rows ? rows[i] : i);
        guint32 code = known && known[old] ? known[old] - 1 : code_for(column, from->words->pdata[old]);
        if (known)
            known[old] = code + 1;
        g_array_index(column->codes, guint32, column->length++) = code;
    }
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

/* Adds the rows of FROM to a CELLS column. Equal texts share a value. */
static void add_as_cells(Column *column, const Column *from) {
    g_autofree const Value **shared = from->codes ? g_new0(const Value *, from->words->len) : NULL;
    for (size_t row = 0; row < from->length; row++, column->length++) {
        const Value **known = shared ? &shared[g_array_index(from->codes, guint32, row)] : NULL;
        Value *cell = known && *known ? value_ref(*known) : column_get(from, row);
        if (known)
            *known = cell;
        g_ptr_array_add(column->cells, cell);
    }
}

static void unpack(Column *column) {
    Column cells;
    column_init(&cells, COLUMN_CELLS, UNIT_NONE);
    add_as_cells(&cells, column);
    column_clear(column);
    *column = cells;
}

Column *column_unpacked(const Column *column) {
    Column *cells = column_new(COLUMN_CELLS, UNIT_NONE);
    add_as_cells(cells, column);
    return cells;
}

void column_add(Column *column, Value *cell) {
    if (column->cells && column->length) {
        g_ptr_array_add(column->cells, cell);
        column->length++;
        return;
    }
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

void column_add_copies(Column *column, Value *cell, size_t count) {
    if (count == 0) {
        value_unref(cell);
        return;
    }
    column_add(column, cell);
    size_t first = column->length - 1;
    column->length += count - 1;
    if (column->numbers)
        g_array_set_size(column->numbers, column->length);
    else if (column->codes)
        g_array_set_size(column->codes, column->length);
    for (size_t row = first + 1; row < column->length; row++) {
        if (column->numbers)
            g_array_index(column->numbers, double, row) = g_array_index(column->numbers, double, first);
        else if (column->codes)
            g_array_index(column->codes, guint32, row) = g_array_index(column->codes, guint32, first);
        else
            g_ptr_array_add(column->cells, value_ref(column->cells->pdata[first]));
    }
}

void column_add_gaps(Column *column, size_t count) {
    if (!column->numbers) {
        column_add_copies(column,
                          column->codes ? value_text("")
                                        : value_unavailable(CAUSE_UNMEASURED, "there is no value here"),
                          count);
        return;
    }
    double *numbers = column_extend(column, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = NAN;
}

void column_append(Column *column, const Column *more) {
    bool alike = column->type == more->type && shares_packing(column->unit, more->unit);
    if (alike && column->numbers) {
        g_array_append_vals(column->numbers, more->numbers->data, more->length);
        column->length += more->length;
    } else if (alike && column->codes) {
        add_texts(column, more, NULL, more->length);
    } else if (column->cells && column->length) {
        add_as_cells(column, more);
    } else {
        for (size_t row = 0; row < more->length; row++)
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

static const guint32 *index_links(Column *column) {
    if (!column->index || column->index->length != column->length) {
        g_free(column->index);
        column->index = g_malloc0(sizeof(RowIndex) + (column->length + column->words->len) * sizeof(guint32));
        column->index->length = column->length;
        guint32 *links = column->index->links;
        for (size_t row = column->length; row > 0; row--) {
            guint32 *first = &links[column->length + g_array_index(column->codes, guint32, row - 1)];
            links[row - 1] = *first;
            *first = row;
        }
    }
    return column->index->links;
}

GArray *column_rows_with(const Column *column, const char *text) {
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint32));
    void *code;
    if (column->codes && g_hash_table_lookup_extended(column->code_of, text, NULL, &code)) {
        const guint32 *links = index_links((Column *)column);
        for (guint32 row = links[column->length + GPOINTER_TO_UINT(code)]; row; row = links[row - 1])
            g_array_append_vals(rows, &(guint32){row - 1}, 1);
    }
    for (guint32 row = 0; column->cells && row < column->length; row++)
        if (g_strcmp0(column_text(column, row), text) == 0)
            g_array_append_val(rows, row);
    return rows;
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
    } else if (picked->codes) {
        add_texts(picked, column, rows, count);
    } else {
        for (size_t i = 0; i < count; i++)
            column_add(picked, column_get(column, rows[i]));
    }
    return picked;
}
