/* Evaluation. Every part of a node is evaluated before the node, with no short cuts, so that a mistake is
 * found whatever the values around it are. */
#include "calc/arithmetic.h"
#include "calc/function.h"
#include "calc/logic.h"
#include "calc/operand.h"
#include "calc/selection.h"
#include "calc/syntax.h"
#include "model/table.h"

enum { MOST_CONTAINERS = 1000 };

static void count_containers(const Value *value, size_t *count);

static void count_in_column(const Column *column, size_t *count) {
    for (size_t i = 0; column->cells && i < column->length; i++)
        count_containers(column->cells->pdata[i], count);
}

/* Counts the lists, records and tables in VALUE as one who prints it meets them, until there are too many. */
static void count_containers(const Value *value, size_t *count) {
    if ((value->type != VALUE_LIST && value->type != VALUE_RECORD && value->type != VALUE_TABLE) ||
        ++*count > MOST_CONTAINERS)
        return;
    for (size_t i = 0; value->type == VALUE_RECORD && i < value_field_count(value); i++)
        count_containers(value_field(value, i)->value, count);
    for (size_t i = 0; value->type == VALUE_TABLE && i < table_width(value->table); i++)
        count_in_column(table_column(value->table, i), count);
    if (value->type == VALUE_LIST)
        count_in_column(value->list, count);
}

/* Takes VALUE. Parts are shared, so each line like `b = [a, a]` doubles what is printed at no cost here. */
static Value *bounded(Value *value, GError **error) {
    size_t count = 0;
    count_containers(value, &count);
    if (count <= MOST_CONTAINERS)
        return value;
    value_unref(value);
    fail(error, "this holds more than %d lists, records and tables; use one table", MOST_CONTAINERS);
    return NULL;
}

static Value *make_list(const Value *const *items, size_t count, GError **error) {
    Column *column = column_new(COLUMN_CELLS, UNIT_NONE);
    for (size_t i = 0; i < count; i++)
        column_add(column, operand_single(items[i]));
    return bounded(value_list(column), error);
}

static Value *make_record(const Expression *node, const Value *const *fields, GError **error) {
    g_autoptr(Value) record = value_record();
    for (size_t i = 0; i < node->parts->len; i++) {
        const Expression *part = syntax_part(node, i);
        if (value_get(record, part->label)) {
            fail_at(error, part->label_place, "the field \"%s\" is given twice", part->label);
            return NULL;
        }
        value_set(record, part->label, value_ref(fields[i]));
    }
    return bounded(g_steal_pointer(&record), error);
}

static Value *compare_chain(const Expression *node, const Value *const *sides, GError **error) {
    Value *result = value_truth(VERDICT_HOLDS, NULL);
    for (size_t i = 1; result && i < node->parts->len; i++) {
        const Expression *right = syntax_part(node, i);
        g_autoptr(Value) before = result;
        g_autoptr(Value) link = arithmetic_compare(right->label, sides[i - 1], sides[i], error);
        result = link ? logic_and(before, link, error) : NULL;
        if (!result)
            error_locate(error, right->label_place);
    }
    return result;
}

static Value *look_up(const Expression *node, const Scope *scope, GError **error) {
    if (!scope_get(scope, node->word) && function_find(node->word, NULL))
        fail(error, "nothing is named \"%s\"; to call the function, write %s(...)", node->word, node->word);
    const Value *value = scope_find(scope, node->word, error);
    return value ? value_ref(value) : NULL;
}

static Value *combine(const Expression *node, const Value *const *parts, const Scope *scope, GError **error) {
    switch (node->kind) {
    case SYNTAX_NAME:
        return look_up(node, scope, error);
    case SYNTAX_LIST:
        return make_list(parts, node->parts->len, error);
    case SYNTAX_RECORD:
        return make_record(node, parts, error);
    case SYNTAX_FIELD:
        return selection_field(parts[0], node->word, error);
    case SYNTAX_INDEX:
        return selection_index(parts[0], parts[1], error);
    case SYNTAX_NEGATION:
        return arithmetic_negate(parts[0], error);
    case SYNTAX_ARITHMETIC:
        return arithmetic_apply(*node->word, parts[0], parts[1], error);
    case SYNTAX_COMPARISON:
        return compare_chain(node, parts, error);
    case SYNTAX_NOT:
        return logic_not(parts[0], error);
    case SYNTAX_LOGIC:
        return (g_str_equal(node->word, "and") ? logic_and : logic_or)(parts[0], parts[1], error);
    default:
        return value_ref(node->literal);
    }
}

Value *syntax_evaluate(const Expression *node, const Scope *scope, GError **error) {
    if (node->kind == SYNTAX_CALL)
        return function_call(node, scope, error);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)value_unref);
    for (size_t i = 0; i < node->parts->len; i++) {
        Value *part = syntax_evaluate(syntax_part(node, i), scope, error);
        if (!part)
            return NULL;
        g_ptr_array_add(parts, part);
    }
    Value *value = combine(node, (const Value *const *)parts->pdata, scope, error);
    if (!value)
        error_locate(error, node->place);
    return value;
}

static bool is_column(const Expression *node, const Scope *scope) {
    if (node->kind != SYNTAX_FIELD && node->kind != SYNTAX_INDEX)
        return false;
    g_autoptr(Value) whole = syntax_evaluate(syntax_part(node, 0), scope, NULL);
    return whole->type == VALUE_TABLE;
}

Value *expression_evaluate(const Expression *expression, const Scope *scope, GError **error) {
    g_autoptr(Value) value = syntax_evaluate(expression, scope, error);
    if (value && value->type == VALUE_LIST && value->list->length == 1 && is_column(expression, scope))
        return operand_single(value);
    return g_steal_pointer(&value);
}

Value *expression_value(const char *text, Place place, const Scope *scope, GError **error) {
    g_autoptr(Expression) expression = expression_parse(text, place, error);
    return expression ? expression_evaluate(expression, scope, error) : NULL;
}

static bool is_literal(const Expression *node) {
    return node->kind == SYNTAX_LITERAL ||
           (node->kind == SYNTAX_NEGATION && is_literal(syntax_part(node, 0)));
}

static void collect_operands(const Expression *node, const Scope *scope, Value *operands) {
    for (size_t i = 0; i < node->parts->len && !function_is_query(node); i++) {
        const Expression *part = syntax_part(node, i);
        if (node->kind != SYNTAX_COMPARISON) {
            collect_operands(part, scope, operands);
        } else if (!is_literal(part)) {
            g_autofree char *source = g_strndup(part->source, part->length);
            Value *value = expression_evaluate(part, scope, NULL);
            if (value)
                value_set(operands, source, value);
        }
    }
}

Value *expression_operands(const Expression *expression, const Scope *scope) {
    Value *operands = value_record();
    collect_operands(expression, scope, operands);
    return operands;
}
