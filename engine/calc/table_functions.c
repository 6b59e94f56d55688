/* Functions of whole tables and lists. */
#include "calc/function.h"
#include "calc/logic.h"
#include "model/table.h"

static Value *rows(const Call *call, G_GNUC_UNUSED GError **error) {
    const Value *table = call->arguments[0];
    if (table->type == VALUE_UNAVAILABLE)
        return unavailable_like(table, &UNIT_NONE);
    return table->open ? unavailable_pending(&UNIT_NONE) : value_number(table_rows(table->table), UNIT_NONE);
}

static Value *all(const Call *call, GError **error) {
    return logic_all(call->arguments[0], error);
}

static Value *any(const Call *call, GError **error) {
    return logic_any(call->arguments[0], error);
}

const Function table_functions[] = {
    {"rows", {{"table", .takes = TAKES_TABLE}}, "how many rows a table has", .call = rows},
    {"all", {{.name = "claims"}}, "whether every claim in a list holds", .call = all},
    {"any", {{.name = "claims"}}, "whether some claim in a list holds", .call = any},
    {0},
};
