#include "report/contrast.h"

#include "calc/arithmetic.h"
#include "model/format.h"
#include "model/quantity.h"

#include <math.h>

/* Larger tables are data, not cases that were measured. */
enum { MOST_CASES = 200 };

/* These explain a change rather than being one, and each further verdict is a further chance of a false one.
 */
static const char *const minor_measures[] = {
    "user",        "system",   "cpu",       "faults", "major_faults", "switches",
    "preemptions", "requests", "in_flight", "little", "connects",     "connect_errors",
    "resets",      "timeouts", "malformed", "queued", "transfer",     NULL};

static bool is_minor(const char *measure) {
    return g_strv_contains(minor_measures, measure) || g_str_has_prefix(measure, "status_") ||
           g_str_has_prefix(measure, "generator_");
}

const char *contrast_letter(size_t index) {
    return g_intern_string((char[]){(char)('A' + index), '\0'});
}

/* A table of trials starts with its label and swept variables, which are exact and so are packed. */
static size_t key_width(const Table *table) {
    size_t width = 0;
    while (width < table_width(table) && table_column(table, width)->type != COLUMN_CELLS)
        width++;
    return width;
}

static char *case_name(const Table *table, size_t row) {
    GString *name = g_string_new(NULL);
    for (size_t i = 0; i < key_width(table); i++) {
        g_autoptr(Value) cell = column_get(table_column(table, i), row);
        g_autofree char *text = format_value(cell);
        g_string_append(name, i ? ", " : "");
        if (!g_str_equal(table_name(table, i), TABLE_LABEL))
            g_string_append_printf(name, "%s=", table_name(table, i));
        g_string_append(name, text);
    }
    return g_string_free(name, FALSE);
}

/* A record from the name of each case to a record of its measurements. A record is one case without a name.
 */
static Value *cases_of(const Value *value) {
    Value *cases = value_record();
    if (value && value->type == VALUE_RECORD)
        value_set(cases, "", value_ref(value));
    const Table *table = value && value->type == VALUE_TABLE ? value->table : NULL;
    for (size_t row = 0; table && table_rows(table) <= MOST_CASES && row < table_rows(table); row++) {
        g_autofree char *name = case_name(table, row);
        Value *measures = value_record();
        for (size_t i = key_width(table); i < table_width(table); i++)
            if (!is_minor(table_name(table, i)))
                value_set(measures, table_name(table, i), column_get(table_column(table, i), row));
        value_set(cases, name, measures);
    }
    return cases;
}

static bool is_quantity(const Value *value) {
    return value && value->type == VALUE_QUANTITY;
}

static const char *verdict_on(const Value *base, const Value *other) {
    if (base->quantity.no_interval || other->quantity.no_interval)
        return "too few runs to tell";
    g_autoptr(Value) higher = arithmetic_compare(">", other, base, NULL);
    g_autoptr(Value) lower = arithmetic_compare("<", other, base, NULL);
    if (higher->truth.verdict == VERDICT_HOLDS)
        return "higher";
    if (lower->truth.verdict == VERDICT_HOLDS)
        return "lower";
    bool equal = higher->truth.verdict == VERDICT_FAILS && lower->truth.verdict == VERDICT_FAILS;
    return equal ? "the same" : "inconclusive";
}

static Value *ratio_of(const Value *base, const Value *other) {
    Value *ratio = base->quantity.number != 0 ? arithmetic_apply('/', other, base, NULL) : NULL;
    /* The page says once that records drift, in place of a label on every ratio. */
    if (is_quantity(ratio))
        ratio->quantity.drift = 0;
    return ratio ?: value_unavailable(CAUSE_UNMEASURED, "there is no ratio to zero");
}

/* LETTER names the other record. Among SEVERAL it is a cell; otherwise it is a heading. */
static void add_ratio(Table *table, const char *name, const Field *base, const Value *other,
                      const char *letter, bool several) {
    if (!is_quantity(base->value) || !is_quantity(other) || !isfinite(base->value->quantity.number) ||
        !isfinite(other->quantity.number) ||
        !unit_same_dimension(base->value->quantity.unit, other->quantity.unit))
        return;
    g_autoptr(Value) row = value_record();
    if (*name)
        value_set(row, "case", value_text(name));
    value_set(row, "measure", value_text(base->name));
    if (several)
        value_set(row, "record", value_text(letter));
    value_set(row, contrast_letter(0), value_ref(base->value));
    value_set(row, several ? "value" : letter, value_ref(other));
    value_set(row, "ratio", ratio_of(base->value, other));
    value_set(row, "verdict", value_text(verdict_on(base->value, other)));
    table_add_row(table, row);
}

static GPtrArray *cases_of_each(const Value *const *values, size_t count) {
    GPtrArray *cases = g_ptr_array_new_with_free_func((GDestroyNotify)value_unref);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(cases, cases_of(values[i]));
    return cases;
}

Table *contrast_ratios(const Value *const *values, size_t count) {
    g_autoptr(GPtrArray) cases = cases_of_each(values, count);
    Table *table = table_new();
    for (size_t i = 0; i < value_field_count(cases->pdata[0]); i++) {
        const Field *base = value_field(cases->pdata[0], i);
        for (size_t j = 0; j < value_field_count(base->value); j++) {
            const Field *measure = value_field(base->value, j);
            for (size_t other = 1; other < count; other++)
                add_ratio(table, base->name, measure,
                          value_get(value_get(cases->pdata[other], base->name), measure->name),
                          contrast_letter(other), count > 2);
        }
    }
    return table;
}

Table *contrast_headline(const Value *const *values, size_t count) {
    g_autoptr(GPtrArray) cases = cases_of_each(values, count);
    Table *table = table_new();
    for (size_t i = 0; i < value_field_count(cases->pdata[0]); i++) {
        const Field *base = value_field(cases->pdata[0], i);
        for (size_t each = 0; *base->name && value_field_count(base->value) && each < count; each++) {
            const char *measure = value_field(base->value, 0)->name;
            const Value *cell = value_get(value_get(cases->pdata[each], base->name), measure);
            if (!is_quantity(cell))
                continue;
            g_autoptr(Value) row = value_record();
            value_set(row, "case", value_text(base->name));
            value_set(row, "record", value_text(contrast_letter(each)));
            value_set(row, measure, value_ref(cell));
            table_add_row(table, row);
        }
    }
    return table;
}

static void add_if_different(Table *table, const char *heading, const char *name, const Value *const *values,
                             size_t count) {
    g_autoptr(Value) row = value_record();
    value_set(row, heading, value_text(name));
    bool differs = false;
    for (size_t i = 0; i < count; i++) {
        const Value *fact = value_get(values[i], name);
        g_autofree char *text = fact ? format_value(fact) : g_strdup("none");
        value_set(row, contrast_letter(i), value_text(text));
        differs |=
            g_strcmp0(value_get_text(row, contrast_letter(i)), value_get_text(row, contrast_letter(0))) != 0;
    }
    if (differs)
        table_add_row(table, row);
}

Table *contrast_facts(const Value *const *values, size_t count, const char *heading) {
    g_autoptr(Value) all = value_record();
    for (size_t i = 0; i < count; i++)
        value_set_all(all, values[i]);
    Table *table = table_new();
    for (size_t i = 0; i < value_field_count(all); i++)
        add_if_different(table, heading, value_field(all, i)->name, values, count);
    return table;
}
