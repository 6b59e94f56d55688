#include "report/comparison.h"

#include "base/template.h"
#include "blocks/named_values.h"
#include "calc/formula.h"
#include "draw/flame.h"
#include "report/contrast.h"

#include <math.h>

typedef struct {
    const GPtrArray *records;
    Value *params;
    GString *text;
} Draft;

/* Takes VALUE, and gives the name by which the notebook can cite it. Interned. */
static const char *cite(Draft *draft, Value *value) {
    g_autofree char *name = g_strdup_printf("v%zu", value_field_count(draft->params));
    value_set(draft->params, name, value);
    return g_intern_string(name);
}

/* Takes TABLE. False if it is empty, and so is left out. */
static bool add_table(Draft *draft, Table *table, const char *caption) {
    g_autoptr(Value) value = value_table(table);
    if (table_rows(table))
        g_string_append_printf(draft->text, "```{table}\ndata: %s\nrows: 10000\ntbl-cap: \"%s\"\n```\n\n",
                               cite(draft, value_ref(value)), caption);
    return table_rows(table) > 0;
}

static void add_records(Draft *draft, char *const *names) {
    Table *table = table_new();
    for (size_t i = 0; i < draft->records->len; i++) {
        const Record *record = draft->records->pdata[i];
        g_autoptr(Value) row = value_record();
        value_set(row, "record", value_text(contrast_letter(i)));
        value_set(row, "from", value_text(names[i]));
        value_set(row, "date", value_instant(floor(record->started_s)));
        value_set(row, "commit", record->commit ? record_commit(record) : value_text("none"));
        table_add_row(table, row);
    }
    add_table(draft, table, "The records. Each is compared with A.");
}

static void add_circumstances(Draft *draft) {
    const Value *machines[MOST_COMPARED], *params[MOST_COMPARED];
    size_t count = draft->records->len;
    for (size_t i = 0; i < count; i++) {
        const Record *record = draft->records->pdata[i];
        machines[i] = record->machine;
        params[i] = value_get(record->derived, "params") ?: record->overrides;
    }
    if (!add_table(draft, contrast_facts(machines, count, "fact"), "Where the machines differ."))
        g_string_append(draft->text, "The machines are alike in all that was recorded.\n\n");
    if (!add_table(draft, contrast_facts(params, count, "parameter"), "Where the parameters differ."))
        g_string_append(draft->text, "No parameter differs.\n\n");
}

static bool add_flames(Draft *draft, const Value *const *values) {
    bool any = false;
    for (size_t i = 1; i < draft->records->len; i++) {
        if (!values[i] || values[i]->type != VALUE_PROFILE ||
            !flame_is_comparable(&(Flame){.profile = values[i]->profile, .base = values[0]->profile}, NULL))
            continue;
        g_string_append_printf(draft->text, "```{flame}\ndata: %s\n", cite(draft, value_ref(values[i])));
        g_string_append_printf(
            draft->text,
            "base: %s\nfig-cap: The stacks of %s, coloured by the change in share from A.\n```\n\n",
            cite(draft, value_ref(values[0])), contrast_letter(i));
        any = true;
    }
    return any;
}

static bool add_measurements(Draft *draft, const Value *const *values) {
    size_t count = draft->records->len;
    if (!add_table(draft, contrast_ratios(values, count),
                   "Medians and their ratios to A, with 95% intervals."))
        return false;
    g_autoptr(Value) headline = value_table(contrast_headline(values, count));
    if (table_rows(headline->table))
        g_string_append_printf(draft->text,
                               "```{chart}\ndata: %s\ntype: bar\nx: case\nby: record\n"
                               "fig-cap: The first measure of each case, in each record.\n```\n\n",
                               cite(draft, value_ref(headline)));
    return true;
}

static Value *totals_of(const Value *profile) {
    Value *totals = value_record();
    if (profile && value_get(profile, "wall"))
        value_set(totals, "wall", value_ref(value_get(profile, "wall")));
    return totals;
}

/* Shares hide a change in the whole, so the time that the profiled command took stands beside them. */
static bool add_profiles(Draft *draft, const Value *const *values) {
    g_autoptr(GPtrArray) totals = g_ptr_array_new_with_free_func((GDestroyNotify)value_unref);
    for (size_t i = 0; i < draft->records->len; i++)
        g_ptr_array_add(totals, totals_of(values[i]));
    add_measurements(draft, (const Value *const *)totals->pdata);
    return add_flames(draft, values);
}

/* A section with nothing to show is taken back. */
static bool add_section(Draft *draft, const char *title, const Value *const *values) {
    size_t start = draft->text->len;
    g_autofree char *plain = g_strcanon(g_strdup(title), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, ' ');
    g_string_append_printf(draft->text, "## %s\n\n", g_strdelimit(g_strstrip(plain), " ", '_'));
    bool shown =
        values[0] && (values[0]->type == VALUE_PROFILE ? add_profiles : add_measurements)(draft, values);
    if (!shown)
        g_string_truncate(draft->text, start);
    return shown;
}

static bool is_measurement(const Value *value) {
    return value && (value->type == VALUE_TABLE || value->type == VALUE_PROFILE);
}

static Table *unmatched(const GPtrArray *offers) {
    g_autoptr(GPtrArray) holdings = g_ptr_array_new_with_free_func((GDestroyNotify)value_unref);
    for (size_t i = 0; i < offers->len; i++) {
        g_ptr_array_add(holdings, value_record());
        for (size_t j = 0; j < value_field_count(offers->pdata[i]); j++) {
            const Field *field = value_field(offers->pdata[i], j);
            if (is_measurement(field->value))
                value_set(holdings->pdata[i], field->name, value_text(value_description(field->value)));
        }
    }
    return contrast_facts((const Value *const *)holdings->pdata, holdings->len, "block");
}

static void add_results(Draft *draft) {
    g_autoptr(GPtrArray) offers = g_ptr_array_new_with_free_func((GDestroyNotify)value_unref);
    const Value *values[MOST_COMPARED] = {0};
    for (size_t i = 0; i < draft->records->len; i++)
        g_ptr_array_add(offers, named_values_of(draft->records->pdata[i]));
    add_table(draft, unmatched(offers), "Blocks that have no result in some of the records.");
    bool any = false;
    for (size_t i = 0; i < value_field_count(offers->pdata[0]); i++) {
        const char *name = value_field(offers->pdata[0], i)->name;
        for (size_t j = 0; j < offers->len; j++)
            values[j] = value_get(offers->pdata[j], name);
        any |= is_measurement(values[0]) && add_section(draft, name, values);
    }
    for (size_t i = 0; i < draft->records->len; i++)
        values[i] = value_get(((Record *)draft->records->pdata[i])->derived, "calculated");
    if (!add_section(draft, "Calculations", values) && !any)
        g_string_append(draft->text, "> [!WARNING]\n> The records have no named measurement in common.\n\n");
}

char *comparison_notebook(const GPtrArray *records, char *const *names, Value *params) {
    g_autoptr(GString) body = g_string_new(NULL);
    Draft draft = {records, params, body};
    add_records(&draft, names);
    add_circumstances(&draft);
    add_results(&draft);
    g_autofree char *drift = g_strdup_printf("%d", DRIFT_PERCENT);
    GString *notebook = g_string_new(NULL);
    template_fill(notebook, "compare.md", (const Slot[]){{"body", body->str}, {"drift", drift}, {0}});
    return g_string_free(notebook, FALSE);
}
