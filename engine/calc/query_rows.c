/* filter, sort, select and derive: one table in, and its rows out. */
#include "calc/logic.h"
#include "calc/order.h"
#include "calc/query.h"

static Table *copy_of(const Table *table) {
    Table *copy = table_new();
    for (size_t i = 0; i < table_width(table); i++)
        table_set(copy, table_name(table, i), column_ref(table_column(table, i)));
    return copy;
}

/* A condition that can be judged for no row makes the result unavailable, where an empty table would pass for
 * a finding. */
static Value *keep_rows(const Query *query, const Column *claims, GError **error) {
    g_auto(Holding) kept = {0};
    if (!logic_holding(claims, &kept, error))
        return NULL;
    if (!kept.unjudged)
        return query_result(query, table_pick(query->table, kept.rows, kept.count));
    if (kept.unjudged->unavailable.cause != CAUSE_PENDING)
        return unavailable_like(kept.unjudged, NULL);
    Value *stand_in = query_result(query, copy_of(query->table));
    stand_in->open |= stand_in->type == VALUE_TABLE;
    return stand_in;
}

Value *query_filter(const Call *call, GError **error) {
    g_auto(Query) query = {0};
    if (!query_open(&query, call, 0, error))
        return NULL;
    const Expression *condition = query_argument(&query, query.count - 1);
    if (condition->label)
        return query_refuse(call, condition, "a condition compares with ==", error);
    if (query.count != 2)
        return query_refuse(call, condition, "filter takes a table and one condition", error);
    g_autoptr(Column) claims = query_compute(&query, condition, error);
    Value *result = claims ? keep_rows(&query, claims, error) : NULL;
    if (!result)
        error_locate(error, condition->place);
    return result;
}

Value *query_sort(const Call *call, GError **error) {
    g_auto(Query) query = {0};
    if (!query_open(&query, call, 0, error))
        return NULL;
    size_t end = query.count;
    bool descending = false;
    if (g_strcmp0(query_argument(&query, end - 1)->label, "descending") == 0 &&
        !query_switch(&query, query_argument(&query, --end), &descending, error))
        return NULL;
    if (end < 2)
        return query_refuse(call, call->node, "sort needs a column to sort by", error);
    g_autofree guint32 *rows = order_identity(table_rows(query.table));
    while (--end > 0) {
        const Expression *node = query_argument(&query, end);
        if (node->label && !g_str_equal(node->label, "by"))
            return query_refuse(call, node, "sort takes columns, with a minus for the greatest first", error);
        bool negated = node->kind == SYNTAX_NEGATION;
        g_autoptr(Column) key = query_column(&query, negated ? syntax_part(node, 0) : node, error);
        if (!key)
            return NULL;
        order_by(rows, key, negated != descending ? ORDER_DESCENDING : ORDER_ASCENDING);
    }
    return query_result(&query, table_pick(query.table, rows, table_rows(query.table)));
}

Value *query_select(const Call *call, GError **error) {
    g_auto(Query) query = {0};
    if (!query_open(&query, call, 0, error))
        return NULL;
    if (query.count < 2)
        return query_refuse(call, call->node, "select needs the columns to keep", error);
    g_autoptr(Table) table = table_new();
    for (size_t i = 1; i < query.count; i++) {
        const Expression *node = query_argument(&query, i);
        const char *name = node->label ? node->label : query_name(node);
        if (!name)
            return query_refuse(call, node, "a computed column needs a name", error);
        Column *column = query_column(&query, node, error);
        if (!column)
            return NULL;
        table_set(table, name, column);
    }
    return query_result(&query, g_steal_pointer(&table));
}

Value *query_derive(const Call *call, GError **error) {
    g_auto(Query) query = {0};
    if (!query_open(&query, call, 0, error))
        return NULL;
    if (query.count < 2)
        return query_refuse(call, call->node, "derive needs a column to add", error);
    g_autoptr(Table) table = copy_of(query.table);
    query.table = table;
    for (size_t i = 1; i < query.count; i++) {
        const Expression *node = query_argument(&query, i);
        if (!node->label)
            return query_refuse(call, node, "a new column needs a name", error);
        Column *column = query_compute(&query, node, error);
        if (!column)
            return NULL;
        table_set(table, node->label, column);
    }
    return query_result(&query, g_steal_pointer(&table));
}
