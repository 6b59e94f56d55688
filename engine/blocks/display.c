#include "blocks/display.h"

static void exhibit_free(void *data) {
    Exhibit *exhibit = data;
    g_free(exhibit->title);
    g_free(exhibit->text);
    value_unref(exhibit->value);
    g_free(exhibit);
}

Display display_new(const Evaluation *evaluation, bool solutions) {
    return (Display){evaluation, solutions, .exhibits = g_ptr_array_new_with_free_func(exhibit_free)};
}

void display_clear(Display *display) {
    g_ptr_array_unref(display->exhibits);
}

Exhibit *display_add(Display *display, ExhibitType type, const char *title, const char *text) {
    Exhibit *exhibit = g_new(Exhibit, 1);
    *exhibit = (Exhibit){type, g_strdup(title), .text = g_strdup(text)};
    g_ptr_array_add(display->exhibits, exhibit);
    return exhibit;
}

void display_table(Display *display, const char *title, Value *table, size_t rows) {
    Exhibit *exhibit = display_add(display, EXHIBIT_TABLE, title, NULL);
    exhibit->value = table;
    exhibit->rows = rows;
}

bool display_chart(Display *display, const char *title, const Chart *chart, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autofree char *script = chart_script(chart, &cause);
    if (script)
        return display_add(display, EXHIBIT_CHART, title, script);
    if (cause->domain == CHART_EMPTY)
        return display_add(display, EXHIBIT_NOTE, NULL, cause->message);
    return fail(error, "%s", cause->message);
}

void display_chart_or_note(Display *display, const char *title, const Chart *chart) {
    g_autoptr(GError) undrawn = NULL;
    if (!display_chart(display, title, chart, &undrawn))
        display_add(display, EXHIBIT_NOTE, NULL, undrawn->message);
}

void display_fields(Display *display, const char *title, const Value *record, const char *const *names) {
    g_autoptr(Value) row = value_record();
    for (; *names; names++)
        if (value_get(record, *names))
            value_set(row, *names, value_ref(value_get(record, *names)));
    Table *table = table_new();
    table_add_row(table, row);
    display_table(display, title, value_table(table), 1);
}

void display_output(Display *display, const Outcome *outcome) {
    if (outcome->result && outcome->result->output && *outcome->result->output)
        display_add(display, EXHIBIT_OUTPUT, NULL, outcome->result->output);
}

const Value *outcome_value(const Outcome *outcome, ValueType type) {
    return outcome->state == OUTCOME_DONE && outcome->value->type == type ? outcome->value : NULL;
}
