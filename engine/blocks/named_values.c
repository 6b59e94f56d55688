#include "blocks/named_values.h"

#include "blocks/body_lines.h"
#include "blocks/data_history.h"

static void set_if_single(Value *record, const char *name, const Value *value) {
    if (value->type <= VALUE_INSTANT && !value_field_count(value))
        value_set(record, name, value_ref(value));
}

Value *named_values_derive(const Evaluation *evaluation) {
    Value *derived = value_record(), *params = value_record(), *calculated = value_record();
    g_auto(GStrv) secrets = option_words(evaluation->plan->front, "secrets");
    for (size_t i = 0; i < value_field_count(evaluation->params); i++) {
        const Field *param = value_field(evaluation->params, i);
        if (!g_strv_contains((const char **)secrets, param->name))
            value_set(params, param->name, value_ref(param->value));
    }
    for (size_t i = 0; i < evaluation->outcomes->len; i++) {
        const Outcome *outcome = evaluation->outcomes->pdata[i];
        bool is_public = outcome->scope == evaluation->scope && option_is_true(outcome->options, "include");
        for (size_t j = 0; is_public && outcome->lines && j < outcome->lines->len; j++) {
            const Line *line = outcome->lines->pdata[j];
            if (line->name)
                set_if_single(calculated, line->name, line->value);
        }
    }
    value_set(derived, "params", params);
    value_set(derived, "calculated", calculated);
    return derived;
}

Value *named_values_of(const Record *record) {
    Value *values = value_record();
    for (size_t i = 0; i < record->results->len; i++) {
        const Result *result = record->results->pdata[i];
        const Kind *kind = kind_find(result->kind, NULL);
        /* With the records that it read, each baseline would hold all those before it. */
        if (!result->name || (kind && kind->names_another) || data_history_made(result))
            continue;
        g_autofree char *name = block_spell_name(result->name);
        value_set(values, name,
                  result->state == RESULT_DONE && result->value
                      ? value_ref(result->value)
                      : value_unavailable(CAUSE_UNMEASURED, "%s has no value in that record", result->name));
    }
    value_set_all(values, value_get(record->derived, "calculated"));
    return values;
}
