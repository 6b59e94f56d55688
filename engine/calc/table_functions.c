/* Functions of whole tables and lists. */
#include "calc/logic.h"
#include "calc/order.h"
#include "calc/query.h"
#include "model/profile_table.h"

#include <math.h>

enum { USUAL_HEAD_ROWS = 10 };

static Value *rows(const Call *call, GError **error) {
    const Value *table = call->arguments[0];
    if (!table) {
        const Value *count = scope_get(call->scope, QUERY_ROWS);
        if (!count)
            fail(error, "rows needs a table, except as a summary in group");
        return count ? value_ref(count) : NULL;
    }
    if (table->type == VALUE_UNAVAILABLE)
        return unavailable_like(table, &UNIT_NONE);
    return table->open ? unavailable_pending(&UNIT_NONE) : value_number(table_rows(table->table), UNIT_NONE);
}

static Value *head(const Call *call, GError **error) {
    const Value *missing = operand_unavailable(call->arguments, call->count);
    if (missing)
        return unavailable_like(missing, NULL);
    const Value *source = call->arguments[0];
    double wanted = call->arguments[1] ? call->arguments[1]->quantity.number : USUAL_HEAD_ROWS;
    if (wanted < 0 || wanted != round(wanted)) {
        fail(error, "the \"rows\" of head must be a whole number, at least 0");
        return NULL;
    }
    if (source->open)
        return value_ref(source);
    size_t count = (size_t)fmin(wanted, table_rows(source->table));
    g_autofree guint32 *first = order_identity(count);
    return query_result(&(Query){.source = (Value *)source}, table_pick(source->table, first, count));
}

static Value *table_of_lists(const Call *call, GError **error) {
    g_autoptr(Value) result = value_table(table_new());
    for (size_t i = 0; i < call->node->parts->len; i++) {
        const Expression *node = syntax_part(call->node, i);
        if (!node->label || table_find(result->table, node->label, NULL))
            return query_refuse(call, node, "each column needs a name of its own", error);
        g_autoptr(Value) value = syntax_evaluate(node, call->scope, error);
        if (!value)
            return NULL;
        if (value->type == VALUE_TABLE)
            return query_refuse(call, node, "a column is a list or one value, not a table", error);
        size_t length = i ? table_rows(result->table) : 1;
        result->open |= value->type == VALUE_UNAVAILABLE && value->unavailable.cause == CAUSE_PENDING;
        if (i == 0 && value->type == VALUE_UNAVAILABLE && !result->open)
            return unavailable_like(value, NULL);
        if (value->type == VALUE_LIST && (i == 0 || value->list->length == length))
            table_set(result->table, node->label, column_ref(value->list));
        else if (value->type != VALUE_LIST || result->open)
            table_set(result->table, node->label,
                      operand_repeat(value->type == VALUE_LIST ? unavailable_pending(NULL) : value_ref(value),
                                     length));
        else
            return query_refuse(call, node, "the columns must be equally long", error);
    }
    return g_steal_pointer(&result);
}

static Value *functions(const Call *call, G_GNUC_UNUSED GError **error) {
    const Value *profile = call->arguments[0];
    if (profile->type == VALUE_UNAVAILABLE)
        return value_ref(profile);
    Value *result = value_table(profile_functions(profile->profile));
    result->open = profile->open;
    return result;
}

static Value *all(const Call *call, GError **error) {
    return logic_all(call->arguments[0], error);
}

static Value *any(const Call *call, GError **error) {
    return logic_any(call->arguments[0], error);
}

static Value *count(const Call *call, GError **error) {
    const Value *claims = call->arguments[0];
    g_autoptr(Column) list =
        claims->type == VALUE_LIST ? column_ref(claims->list) : operand_repeat(value_ref(claims), 1);
    g_auto(Holding) holding = {0};
    if (!logic_holding(list, &holding, error))
        return NULL;
    return holding.unjudged ? unavailable_like(holding.unjudged, &UNIT_NONE)
                            : value_number(holding.count, UNIT_NONE);
}

static Value *choose(const Call *call, GError **error) {
    const Value *claim = call->arguments[0];
    if (!logic_require_truth(claim, error))
        return NULL;
    if (claim->type == VALUE_UNAVAILABLE)
        return value_ref(claim);
    if (claim->truth.verdict == VERDICT_INCONCLUSIVE)
        return value_unavailable(CAUSE_UNMEASURED, "the condition is inconclusive");
    return value_ref(call->arguments[claim->truth.verdict == VERDICT_HOLDS ? 1 : 2]);
}

const Function table_functions[] = {
    {"rows", {{"table", TAKES_TABLE, true}}, "how many rows a table or a group has", .call = rows},
    {"filter",
     {{.name = "table"}, {.name = "condition"}},
     "the rows for which a condition holds",
     query_filter,
     .example = "filter(t, threads == 4)"},
    {"sort",
     {{.name = "table"}, {.name = "columns"}},
     "the rows in order",
     query_sort,
     .example = "sort(t, label, -wall)"},
    {"select",
     {{.name = "table"}, {.name = "columns"}},
     "some of the columns",
     query_select,
     .example = "select(t, label, cpu = user + system)"},
    {"derive",
     {{.name = "table"}, {.name = "columns"}},
     "the table with more columns",
     query_derive,
     .example = "derive(t, cpu = user + system)"},
    {"group",
     {{.name = "table"}, {.name = "keys"}, {.name = "summaries"}},
     "a row for each value of the keys",
     query_group,
     .example = "group(t, path, n = rows(), p99 = percentile(latency, 99))"},
    {"stack",
     {{.name = "tables"}},
     "the rows of several tables",
     query_stack,
     .example = "stack(before = a, after = b)"},
    {"join",
     {{.name = "left"}, {.name = "right"}, {.name = "keys"}},
     "the rows of two tables that agree in the keys, side by side",
     query_join,
     .example = "join(a, b, threads)"},
    {"head", {{"table", .takes = TAKES_TABLE}, {"rows", TAKES_PLAIN, true}}, "the first rows", .call = head},
    {"table",
     {{.name = "columns"}},
     "a table made of lists",
     table_of_lists,
     .example = "table(n = [1, 2], wall = [8 s, 5 s])"},
    {"functions", {{"profile", .takes = TAKES_PROFILE}}, "a row for each function", .call = functions},
    {"all", {{.name = "claims"}}, "whether every claim in a list holds", .call = all},
    {"any", {{.name = "claims"}}, "whether some claim in a list holds", .call = any},
    {"count", {{.name = "claims"}}, "how many claims in a list hold", .call = count},
    {"if",
     {{.name = "claim"}, {.name = "then"}, {.name = "otherwise"}},
     "one of two values",
     choose,
     .elementwise = true},
    {0},
};
