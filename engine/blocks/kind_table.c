/* {table}: shows a table, and can give it a name. */
#include "blocks/display.h"
#include "blocks/option_columns.h"

static const Option options[] = {
    {"data", OPTION_TABLE, "the table", .required = true},
    {"columns", OPTION_WORDS, .summary = "the columns to show; by default, all"},
    {"rows", OPTION_COUNT, "the most rows to show", "100", .least = 1, .most = 100000},
    {0},
};

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    (void)scope, (void)error;
    option_columns_check(outcome, "columns");
    if (value_get(outcome->options, "data"))
        outcome->value = value_ref(value_get(outcome->options, "data"));
    return true;
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    const Value *data = outcome_value(outcome, VALUE_TABLE);
    if (!data)
        return true;
    g_auto(GStrv) names = option_words(outcome->options, "columns");
    g_autoptr(Value) shown = *names ? value_table(table_new()) : value_ref(data);
    for (char **name = names; *name; name++) {
        const Column *column = table_find(data->table, *name, error);
        if (!column)
            return false;
        table_set(shown->table, *name, column_ref(column));
    }
    display_table(display, NULL, g_steal_pointer(&shown), value_get_number(outcome->options, "rows"));
    return true;
}

const Kind kind_table = {.name = "table",
                         .summary = "shows a table",
                         .role = ROLE_COMPUTES,
                         .body_is_options = true,
                         .options = {options},
                         .compute = compute,
                         .present = present};
