#include "blocks/option_columns.h"

#include "model/table.h"

/* An open table may gain columns when it is measured, so only a likely slip counts against it. */
static bool is_sure_to_lack(const Value *data, const char *name) {
    return !data->open || table_is_likely_slip(data->table, name);
}

static void check_name(Outcome *outcome, const char *option, const char *name) {
    const Value *data = value_get(outcome->options, "data");
    g_autoptr(GError) error = NULL;
    if (data && data->type == VALUE_TABLE && !table_find(data->table, name, &error) &&
        is_sure_to_lack(data, name))
        mistakes_take(outcome->mistakes, block_option_place(outcome->block, option), &error);
}

void option_columns_check(Outcome *outcome, const char *option) {
    const Value *names = value_get(outcome->options, option);
    if (names && names->type == VALUE_TEXT)
        check_name(outcome, option, names->text);
    for (size_t i = 0; names && names->type == VALUE_LIST && i < names->list->length; i++)
        check_name(outcome, option, column_text(names->list, i));
}
