/* stack and join: several tables in, one out. */
#include "base/text.h"
#include "calc/order.h"
#include "calc/query.h"

enum { MOST_COMBINED_ROWS = 20000000, MOST_COMBINED_CELLS = 100000000 };

#define STACK_SOURCE "source"

static bool require_room(size_t rows, size_t width, GError **error) {
    return (rows <= MOST_COMBINED_ROWS && rows * width <= MOST_COMBINED_CELLS) ||
           fail(error,
                "this would have %zu rows of %zu column%s, and the most is %d million rows or %d million "
                "cells; "
                "filter, select or group the tables first",
                rows, width, text_plural(width), MOST_COMBINED_ROWS / 1000000, MOST_COMBINED_CELLS / 1000000);
}

static void append_gaps(Column **column, const char *name, size_t length) {
    operand_add_gaps(column, value_unavailable(CAUSE_UNMEASURED, "this row has no %s", name),
                     length - (*column)->length);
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
    column_append(column, from);
    table_set(table, name, g_steal_pointer(&column));
    return true;
}

static bool append_table(Table *table, const Table *from, const char *source, size_t start, GError **error) {
    size_t width = table_width(table) + (source && !table_find(table, STACK_SOURCE, NULL));
    for (size_t i = 0; i < table_width(from); i++)
        width += !table_find(table, table_name(from, i), NULL);
    if (!require_room(start + table_rows(from), width, error))
        return false;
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

static Matches *find_matches(const Table *keys, const Groups *groups, size_t left_rows) {
    Matches *matches = g_new0(Matches, left_rows + 1);
    for (size_t i = 0; i < groups->count; i++) {
        Matches right = {groups->starts[i], groups->starts[i + 1]};
        if (has_gap(keys, groups->rows[right.start]))
            continue;
        while (right.start < right.end && groups->rows[right.start] < left_rows)
            right.start++;
        for (size_t j = groups->starts[i]; j < right.start; j++)
            matches[groups->rows[j]] = right;
    }
    return matches;
}

/* The rows of the two tables that make each row of the result. */
typedef struct {
    guint32 *lefts;
    guint32 *rights; /* one past the last row for none */
    size_t count;
} Pairs;

static void pairs_clear(Pairs *pairs) {
    g_free(pairs->lefts);
    g_free(pairs->rights);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pairs, pairs_clear)

static bool pair_rows(Pairs *pairs, const Table *keys, size_t left_rows, bool all, size_t width,
                      GError **error) {
    g_auto(Groups) groups = order_groups(keys->columns, table_rows(keys));
    g_autofree Matches *matches = find_matches(keys, &groups, left_rows);
    size_t total = 0;
    for (size_t row = 0; row < left_rows; row++)
        total += MAX(matches[row].end - matches[row].start, (guint32)all);
    if (!require_room(total, width, error))
        return false;
    *pairs = (Pairs){g_new(guint32, total + 1), g_new(guint32, total + 1), 0};
    for (size_t row = 0; row < left_rows; row++) {
        Matches right = matches[row];
        for (size_t i = right.start; i < MAX(right.end, right.start + all); i++) {
            pairs->lefts[pairs->count] = row;
            pairs->rights[pairs->count++] = (i < right.end ? groups.rows[i] : table_rows(keys)) - left_rows;
        }
    }
    return true;
}

static Column *with_last_gap(const Column *from, const char *name) {
    Column *column = column_new(from->type, from->unit);
    column_append(column, from);
    append_gaps(&column, name, from->length + 1);
    return column;
}

static void add_right_column(Table *table, const char *name, const Column *from, const Pairs *pairs,
                             bool all) {
    g_autoptr(Column) source = all ? with_last_gap(from, name) : column_ref(from);
    g_autoptr(GString) free_name = g_string_new(name);
    for (int number = 2; table_find(table, free_name->str, NULL); number++)
        g_string_printf(free_name, "%s_%d", name, number);
    table_set(table, free_name->str, column_pick(source, pairs->rights, pairs->count));
}

Value *query_join(const Call *call, GError **error) {
    g_auto(Query) left = {0};
    g_auto(Query) right = {0};
    g_autoptr(Table) keys = table_new();
    g_auto(Pairs) pairs = {0};
    bool all = false;
    if (!query_open(&left, call, 0, error) || !query_open(&right, call, 1, error) ||
        !read_join_keys(&left, &right, keys, &all, error))
        return NULL;
    if (right.missing)
        return value_ref(right.missing);
    bool open = left.source->open || right.source->open;
    all |= open;
    size_t width = table_width(left.table) + table_width(right.table) - (open ? 0 : table_width(keys));
    if (!pair_rows(&pairs, keys, table_rows(left.table), all, width, error))
        return NULL;
    Table *table = table_pick(left.table, pairs.lefts, pairs.count);
    for (size_t i = 0; i < table_width(right.table); i++)
        if (!table_find(keys, table_name(right.table, i), NULL))
            add_right_column(table, table_name(right.table, i), table_column(right.table, i), &pairs, all);
    Value *result = query_result(&left, table);
    result->open |= open && result->type == VALUE_TABLE;
    return result;
}
