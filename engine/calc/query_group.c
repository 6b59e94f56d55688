/* group: a row for each set of rows that agree in the keys, with summaries of them. */
#include "calc/order.h"
#include "calc/query.h"

#include <math.h>

enum { MOST_BUCKETS = 100000 };

static bool is_key(const Expression *argument) {
    return !argument->label || g_str_equal(argument->label, "by");
}

/* A computed key, such as bucket(time, 1 min), is called after the first column in it. */
static const char *key_name(const Expression *node) {
    const char *name = query_name(node);
    for (size_t i = 0; !name && i < node->parts->len; i++)
        name = key_name(syntax_part(node, i));
    return name;
}

static bool read_keys(const Query *query, Table *keys, const Expression **last, GError **error) {
    for (size_t i = 1; i < query->count; i++) {
        const Expression *node = query_argument(query, i);
        if (!is_key(node))
            continue;
        if (!key_name(node) || table_find(keys, key_name(node), NULL))
            return query_refuse(query->call, node, "a key is a column, given once, and a summary has a name",
                                error);
        Column *column = query_column(query, node, error);
        if (!column)
            return false;
        table_set(keys, key_name(node), column);
        *last = node;
    }
    return true;
}

static Table *first_rows(const Table *keys, const Groups *groups) {
    g_autofree guint32 *rows = g_new(guint32, groups->count + 1);
    for (size_t i = 0; i < groups->count; i++)
        rows[i] = groups->rows[groups->starts[i]];
    return table_pick(keys, rows, groups->count);
}

/* The width of the buckets that KEY makes, or NaN. */
static double bucket_width(const Query *query, const Expression *key) {
    if (key->kind != SYNTAX_CALL || !g_str_equal(key->word, "bucket"))
        return NAN;
    g_autoptr(GPtrArray) arguments = function_bind(function_find(key->word, NULL), key, NULL);
    g_autoptr(Value) width = syntax_evaluate(arguments->pdata[1], query->call->scope, NULL);
    return width && width->type == VALUE_QUANTITY ? width->quantity.number : NAN;
}

/* A minute without requests is a finding, and a chart would draw straight across it if it had no row. */
static bool add_empty_buckets(Table *result, Groups *groups, double width, GError **error) {
    const Column *found = table_column(result, 0);
    if (!found->numbers || isnan(width))
        return true;
    g_autoptr(Column) all = column_new(found->type, found->unit);
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (size_t i = 0; i < groups->count; i++) {
        double before = column_number(found, i ? i - 1 : 0);
        double steps = round((column_number(found, i) - before) / width);
        if (all->length + steps > MOST_BUCKETS)
            return fail(error, "this makes more than %d buckets; widen them, or filter the table first",
                        MOST_BUCKETS);
        for (int step = 1; step < steps; step++) {
            column_add_number(all, before + step * width);
            g_array_append_val(starts, groups->starts[i]);
        }
        column_add_number(all, column_number(found, i));
        g_array_append_val(starts, groups->starts[i]);
    }
    g_array_append_val(starts, groups->starts[groups->count]);
    g_free(groups->starts);
    groups->starts = g_array_steal(starts, NULL);
    groups->count = all->length;
    table_set(result, table_name(result, 0), g_steal_pointer(&all));
    return true;
}

static Value *summarize_rows(const Query *query, const Expression *node, const Scope *earlier,
                             const guint32 *rows, size_t count, GError **error) {
    g_autoptr(Value) value = query_evaluate(query, node, earlier, rows, count, error);
    if (value && ((value->type == VALUE_LIST && value->list->length > 1) || value->type == VALUE_TABLE))
        return query_refuse(query->call, node, "a summary must give one value for a group", error);
    if (value && value->type == VALUE_LIST && value->list->length == 0)
        return value_unavailable(CAUSE_UNMEASURED, NO_VALUES);
    return value ? operand_single(value) : NULL;
}

/* Each summary may use the columns of RESULT so far. */
static Column *summarize(const Query *query, const Expression *node, const Groups *groups,
                         const Table *result, GError **error) {
    g_autoptr(Column) column = column_new(COLUMN_CELLS, UNIT_NONE);
    /* With no groups it is tried on no rows, for its mistakes and its unit. */
    for (size_t i = 0; i < MAX(groups->count, 1); i++) {
        g_autoptr(Scope) earlier = scope_new(query->call->scope);
        for (size_t j = 0; j < table_width(result); j++)
            scope_set(earlier, table_name(result, j),
                      groups->count ? column_get(table_column(result, j), i) : unavailable_pending(NULL));
        size_t count = groups->count ? groups->starts[i + 1] - groups->starts[i] : 0;
        Value *cell = summarize_rows(query, node, earlier, groups->rows + groups->starts[i], count, error);
        if (!cell)
            return NULL;
        if (groups->count == 0)
            return operand_repeat(cell, 0);
        if (cell->type == VALUE_UNAVAILABLE && cell->unavailable.cause == CAUSE_UNMEASURED &&
            (count == 0 || g_str_equal(cell->unavailable.reason, NO_VALUES)))
            operand_add_gaps(&column, cell, 1);
        else
            column_add(column, cell);
    }
    return g_steal_pointer(&column);
}

Value *query_group(const Call *call, GError **error) {
    g_auto(Query) query = {0};
    g_autoptr(Table) keys = table_new();
    const Expression *key = NULL;
    if (!query_open(&query, call, 0, error) || !read_keys(&query, keys, &key, error))
        return NULL;
    if (query.count < 2)
        return query_refuse(call, call->node, "group needs a column to group by", error);
    g_auto(Groups) groups = order_groups(keys->columns, table_rows(query.table));
    g_autoptr(Table) result = first_rows(keys, &groups);
    if (key && table_width(keys) == 1 &&
        !add_empty_buckets(result, &groups, bucket_width(&query, key), error))
        return NULL;
    for (size_t i = 1; i < query.count; i++) {
        const Expression *node = query_argument(&query, i);
        if (is_key(node))
            continue;
        if (table_find(result, node->label, NULL))
            return query_refuse(call, node, "each summary needs a name of its own", error);
        Column *column = summarize(&query, node, &groups, result, error);
        if (!column)
            return NULL;
        table_set(result, node->label, column);
    }
    return query_result(&query, g_steal_pointer(&result));
}
