/* stack and join: several tables in, one out. */
#include "calc/order.h"
#include "calc/query.h"

enum { MOST_COMBINED_ROWS = 20000000 };

#define STACK_SOURCE "source"

static const guint32 no_row = G_MAXUINT32;

static void append_gaps(Column **column, const char *name, size_t length) {
    g_autoptr(Value) gap = value_unavailable(CAUSE_UNMEASURED, "this row has no %s", name);
    while ((*column)->length < length)
        operand_add_gap(column, value_ref(gap));
}

static void append_cell(Column **column, const Column *from, size_t row) {
    if (from->numbers && (*column)->type == from->type)
        column_add_number(*column, column_number(from, row));
    else if (from->codes && (*column)->codes)
        column_add_text(*column, column_text(from, row));
    else
        column_add(*column, column_get(from, row));
}

static bool require_alike(const Column *a, const Column *b, const char *name, GError **error) {
    Unit first, second;
    bool first_known = column_unit(a, &first);
    bool second_known = column_unit(b, &second);
    bool both_packed = !a->cells && !b->cells;
    if (a->length == 0 || b->length == 0 ||
        !((both_packed && a->type != b->type) ||
          (first_known && second_known && !unit_same_dimension(first, second))))
        return true;
    g_autoptr(Value) one = column_get(a, 0);
    g_autoptr(Value) other = column_get(b, 0);
    return fail(error, "\"%s\" is %s in one table and %s in another", name, value_description(one),
                value_description(other));
}

/* Puts FROM into the column NAME of TABLE, from row START on. */
static bool append_column(Table *table, const char *name, const Column *from, size_t start, GError **error) {
    if (!table_find(table, name, NULL))
        table_set(table, name, column_new(from->type, from->unit));
    g_autoptr(Column) column = column_ref(table_find(table, name, NULL));
    if (!require_alike(column, from, name, error))
        return false;
    if (column->length == 0) {
        column_unref(column);
        column = column_new(from->type, from->unit);
    }
    append_gaps(&column, name, start);
    for (size_t row = 0; row < from->length; row++)
        append_cell(&column, from, row);
    table_set(table, name, g_steal_pointer(&column));
    return true;
}

static bool append_table(Table *table, const Table *from, const char *source, size_t start, GError **error) {
    if (start + table_rows(from) > MOST_COMBINED_ROWS)
        return fail(error, "a stack may have at most %d rows; filter or group the tables first",
                    MOST_COMBINED_ROWS);
    if (source && table_find(from, STACK_SOURCE, NULL))
        return fail(error, "the names go in a column \"" STACK_SOURCE "\", which this table has already");
    g_autoptr(Column) sources = source ? operand_repeat(value_text(source), table_rows(from)) : NULL;
    if (source && !append_column(table, STACK_SOURCE, sources, start, error))
        return false;
    for (size_t i = 0; i < table_width(from); i++)
        if (!append_column(table, table_name(from, i), table_column(from, i), start, error))
            return false;
    return true;
}

/* A number known of a whole table, such as its processors, holds for a stack if all its parts agree. */
static void keep_shared_facts(Value *stack, const Value *part, bool is_first) {
    const Value *known = is_first ? part : stack;
    for (size_t i = 0; i < value_field_count(known); i++) {
        const Field *fact = value_field(known, i);
        if (fact->value->type != VALUE_QUANTITY)
            continue;
        bool agree = value_get_number(part, fact->name) == fact->value->quantity.number;
        value_set(stack, fact->name,
                  agree ? value_ref(fact->value)
                        : value_unavailable(CAUSE_UNMEASURED, "the tables differ in it"));
    }
}

Value *query_stack(const Call *call, GError **error) {
    g_autoptr(Value) result = value_table(table_new());
    g_autoptr(Value) missing = NULL;
    size_t rows = 0;
    for (size_t i = 0; i < MAX(call->node->parts->len, 1); i++) {
        g_auto(Query) part = {0};
        if (!query_open(&part, call, i, error))
            return NULL;
        if (!append_table(result->table, part.table, query_argument(&part, i)->label, rows, error)) {
            error_locate(error, query_argument(&part, i)->place);
            return NULL;
        }
        rows += table_rows(part.table);
        result->open |= part.source->open;
        keep_shared_facts(result, part.source, i == 0);
        if (!missing)
            missing = g_steal_pointer(&part.missing);
    }
    for (size_t i = 0; i < table_width(result->table); i++)
        append_gaps((Column **)&result->table->columns->pdata[i], table_name(result->table, i), rows);
    return value_ref(missing ? missing : result);
}

/* KEYS gets the left table's rows and then the right's, so that a group holds rows that match. */
static bool read_join_keys(const Query *left, const Query *right, Table *keys, bool *all, GError **error) {
    for (size_t i = 2; i < left->count; i++) {
        const Expression *node = query_argument(left, i);
        if (g_strcmp0(node->label, "all") == 0) {
            if (!query_switch(left, node, all, error))
                return false;
            continue;
        }
        const char *name = query_name(node);
        if (!name || table_find(keys, name, NULL) ||
            (node->label && !g_str_equal(node->label, "by") && !g_str_equal(node->label, "on")))
            return query_refuse(left->call, node, "a key is a column of both tables, given once", error);
        g_autoptr(Column) first = query_column(left, node, error);
        g_autoptr(Column) second = first ? query_column(right, node, error) : NULL;
        if (!second || !append_column(keys, name, first, 0, error) ||
            !append_column(keys, name, second, first->length, error))
            return false;
    }
    return table_width(keys) ||
           query_refuse(left->call, left->call->node, "join needs the column to match rows by", error);
}

typedef struct {
    guint32 start, end; /* in the groups' rows */
} Matches;

static bool has_gap(const Table *keys, size_t row) {
    for (size_t i = 0; i < table_width(keys); i++)
        if (order_is_gap(table_column(keys, i), row))
            return true;
    return false;
}

static Matches *find_matches(const Table *keys, const Groups *groups, size_t left_rows, size_t *total) {
    Matches *matches = g_new0(Matches, left_rows + 1);
    for (size_t i = 0; i < groups->count; i++) {
        Matches right = {groups->starts[i], groups->starts[i + 1]};
        if (has_gap(keys, groups->rows[right.start]))
            continue;
        while (right.start < right.end && groups->rows[right.start] < left_rows)
            right.start++;
        for (size_t j = groups->starts[i]; j < right.start; j++) {
            matches[groups->rows[j]] = right;
            *total += right.end - right.start;
        }
    }
    return matches;
}

static bool pair_rows(const Table *keys, size_t left_rows, bool all, GArray *lefts, GArray *rights,
                      GError **error) {
    g_auto(Groups) groups = order_groups(keys->columns, table_rows(keys));
    size_t total = 0;
    g_autofree Matches *matches = find_matches(keys, &groups, left_rows, &total);
    if (total > MOST_COMBINED_ROWS)
        return fail(error, "this join has %zu rows, and the most is %d; group one of the tables first", total,
                    MOST_COMBINED_ROWS);
    for (guint32 row = 0; row < left_rows; row++) {
        for (size_t i = matches[row].start; i < matches[row].end; i++) {
            g_array_append_val(lefts, row);
            g_array_append_vals(rights, &(guint32){groups.rows[i] - left_rows}, 1);
        }
        if (all && matches[row].start == matches[row].end) {
            g_array_append_val(lefts, row);
            g_array_append_vals(rights, &no_row, 1);
        }
    }
    return true;
}

static void add_right_column(Table *table, const char *name, const Column *from, const GArray *rows) {
    Column *column = column_new(from->type, from->unit);
    for (size_t i = 0; i < rows->len; i++) {
        if (g_array_index(rows, guint32, i) == no_row)
            append_gaps(&column, name, i + 1);
        else
            append_cell(&column, from, g_array_index(rows, guint32, i));
    }
    g_autoptr(GString) free_name = g_string_new(name);
    for (int number = 2; table_find(table, free_name->str, NULL); number++)
        g_string_printf(free_name, "%s_%d", name, number);
    table_set(table, free_name->str, column);
}

Value *query_join(const Call *call, GError **error) {
    g_auto(Query) left = {0};
    g_auto(Query) right = {0};
    g_autoptr(Table) keys = table_new();
    g_autoptr(GArray) lefts = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) rights = g_array_new(FALSE, FALSE, sizeof(guint32));
    bool all = false;
    if (!query_open(&left, call, 0, error) || !query_open(&right, call, 1, error) ||
        !read_join_keys(&left, &right, keys, &all, error))
        return NULL;
    if (right.missing)
        return value_ref(right.missing);
    bool open = left.source->open || right.source->open;
    if (!pair_rows(keys, table_rows(left.table), all || open, lefts, rights, error))
        return NULL;
    Table *table = table_pick(left.table, (const guint32 *)(void *)lefts->data, lefts->len);
    for (size_t i = 0; i < table_width(right.table); i++)
        if (!table_find(keys, table_name(right.table, i), NULL))
            add_right_column(table, table_name(right.table, i), table_column(right.table, i), rights);
    Value *result = query_result(&left, table);
    result->open |= open && result->type == VALUE_TABLE;
    return result;
}
