#include "calc/query.h"

void *query_refuse(const Call *call, const Expression *argument, const char *what, GError **error) {
    fail_at(error, argument->label ? argument->label_place : argument->place, "%s, as in %s", what,
            call->function->example);
    return NULL;
}

bool query_open(Query *query, const Call *call, size_t index, GError **error) {
    *query = (Query){call, .count = call->node->parts->len};
    if (index >= query->count)
        return query_refuse(call, call->node, "a table is missing", error);
    g_autoptr(Value) value = syntax_evaluate(query_argument(query, index), call->scope, error);
    if (!value)
        return false;
    if (value->type == VALUE_RECORD) {
        query->source = value_table(table_new());
        table_add_row(query->source->table, value);
        query->source->open = value->open;
    } else if (!operand_may_be(value, VALUE_TABLE)) {
        return fail_at(error, query_argument(query, index)->place, "%s needs a table, but this is %s%s",
                       call->function->name, value_description(value),
                       value->type == VALUE_PROFILE ? "; functions(profile) makes one" : "");
    } else if (value->type == VALUE_UNAVAILABLE) {
        query->missing = g_steal_pointer(&value);
        query->source = value_table(table_new());
        query->source->open = true;
    } else {
        query->source = g_steal_pointer(&value);
    }
    query->table = query->source->table;
    return true;
}

void query_clear(Query *query) {
    value_unref(query->source);
    value_unref(query->missing);
}

const Expression *query_argument(const Query *query, size_t index) {
    return syntax_part(query->call->node, index);
}

/* An open table may gain columns when it is measured, so only a likely slip counts against it. */
static bool may_gain(const Query *query, const char *name) {
    return query->source->open && !table_is_likely_slip(query->table, name);
}

typedef struct {
    const Query *query;
    Scope *scope;
    const Scope *outer;
    const guint32 *rows;
    size_t count;
} Binder;

static Value *column_value(const Binder *binder, const Column *column) {
    Unit unit;
    if (binder->query->source->open)
        return unavailable_pending(column_unit(column, &unit) ? &unit : NULL);
    return value_list(binder->rows ? column_pick(column, binder->rows, binder->count) : column_ref(column));
}

/* Only the columns that NODE mentions are bound, since each costs a copy for every group. */
static void bind_columns(const Binder *binder, const Expression *node) {
    for (size_t i = 0; i < node->parts->len; i++)
        bind_columns(binder, syntax_part(node, i));
    if (node->kind != SYNTAX_NAME)
        return;
    const Table *table = binder->query->table;
    const Column *column = table_find(table, node->word, NULL);
    if (column) {
        scope_set(binder->scope, node->word, column_value(binder, column));
    } else if (!scope_get(binder->outer, node->word) && may_gain(binder->query, node->word)) {
        scope_set(binder->scope, node->word, unavailable_pending(NULL));
    } else if (!scope_get(binder->outer, node->word)) {
        /* A mistake, or a column of an inner query's table. The suggestion needs every name. */
        for (size_t i = 0; i < table_width(table); i++)
            scope_set(binder->scope, table_name(table, i), column_value(binder, table_column(table, i)));
    }
}

Value *query_evaluate(const Query *query, const Expression *node, const Scope *outer, const guint32 *rows,
                      size_t count, GError **error) {
    g_autoptr(Scope) scope = scope_new(outer);
    scope_set(scope, QUERY_ROWS,
              query->source->open ? unavailable_pending(&UNIT_NONE) : value_number(count, UNIT_NONE));
    bind_columns(&(Binder){query, scope, outer, rows, count}, node);
    return syntax_evaluate(node, scope, error);
}

Column *query_compute(const Query *query, const Expression *node, GError **error) {
    size_t rows = table_rows(query->table);
    g_autoptr(Value) value = query_evaluate(query, node, query->call->scope, NULL, rows, error);
    if (!value)
        return NULL;
    if (value->type == VALUE_LIST && query->source->open)
        return operand_repeat(unavailable_pending(NULL), rows);
    if (value->type == VALUE_LIST && value->list->length == rows)
        return column_ref(value->list);
    if (value->type == VALUE_LIST && value->list->length != 1) {
        fail_at(error, node->place, "this has %zu items, but the table has %zu rows", value->list->length,
                rows);
        return NULL;
    }
    if (value->type == VALUE_TABLE || value->type == VALUE_PROFILE || value->type == VALUE_RECORD) {
        fail_at(error, node->place, "expected a value for each row, but this is %s",
                value_description(value));
        return NULL;
    }
    return operand_repeat(operand_single(value), rows);
}

const char *query_name(const Expression *node) {
    if (node->kind == SYNTAX_LITERAL && node->literal->type == VALUE_TEXT)
        return node->literal->text;
    return node->kind == SYNTAX_NAME ? node->word : NULL;
}

Column *query_column(const Query *query, const Expression *node, GError **error) {
    const char *name = query_name(node);
    if (!name)
        return query_compute(query, node, error);
    if (!table_find(query->table, name, NULL) && may_gain(query, name))
        return operand_repeat(unavailable_pending(NULL), table_rows(query->table));
    const Column *column = table_find(query->table, name, error);
    if (!column)
        error_locate(error, node->place);
    return column ? column_ref(column) : NULL;
}

bool query_switch(const Query *query, const Expression *argument, bool *on, GError **error) {
    g_autoptr(Value) value = syntax_evaluate(argument, query->call->scope, error);
    if (!value)
        return false;
    *on = value->type == VALUE_TRUTH && value->truth.verdict == VERDICT_HOLDS;
    return value->type == VALUE_TRUTH ||
           fail_at(error, argument->place, "\"%s\" is true or false", argument->label);
}

Value *query_result(const Query *query, Table *table) {
    if (query->missing) {
        table_free(table);
        return value_ref(query->missing);
    }
    Value *result = value_table(table);
    result->open = query->source->open;
    /* What is known of the whole measurement, such as its processors, holds for any part of it. */
    for (size_t i = 0; i < value_field_count(query->source); i++) {
        const Field *field = value_field(query->source, i);
        if (!table_find(table, field->name, NULL))
            value_set(result, field->name, value_ref(field->value));
    }
    return result;
}
