#include "blocks/trials_view.h"

#include "base/text.h"
#include "blocks/instrument.h"
#include "calc/arithmetic.h"
#include "model/format.h"
#include "model/quantity.h"

#include <math.h>

/* Besides the main one. */
enum { MOST_MEASURES_SHOWN = 5 };

static const Value *variables_of(const Outcome *outcome) {
    return point_at(outcome->points, 0)->variables;
}

static bool has_several_labels(const Outcome *outcome) {
    return table_rows(outcome->value->table) > outcome->points->len;
}

char *trials_row_title(const Outcome *outcome, const Table *table, size_t row, const char *except) {
    g_autoptr(Value) cells = table_row(table, row), variables = value_record();
    for (size_t i = 0; i < value_field_count(cells); i++) {
        const Field *cell = value_field(cells, i);
        if (value_get(variables_of(outcome), cell->name) && g_strcmp0(cell->name, except) != 0)
            value_set(variables, cell->name, value_ref(cell->value));
    }
    bool needs_label = has_several_labels(outcome) || outcome->points->len == 1;
    return trial_title(needs_label ? value_get_text(cells, TABLE_LABEL) : NULL, variables);
}

/* Each as a multiple of the least at the same point of the sweep. */
static Column *relative_to_least(const Column *column, size_t points) {
    Column *relative = column_new(COLUMN_CELLS, UNIT_NONE);
    for (size_t row = 0; row < column->length; row++) {
        size_t best = row % points;
        for (size_t other = best; other < column->length; other += points)
            if (column_number(column, other) < column_number(column, best) ||
                isnan(column_number(column, best)))
                best = other;
        g_autoptr(Value) own = column_get(column, row);
        g_autoptr(Value) least = column_get(column, best);
        column_add(relative, arithmetic_apply('/', own, least, NULL) ?: value_number(NAN, UNIT_NONE));
    }
    return relative;
}

/* The columns that are shown. The names of the others are added to HIDDEN. */
static Table *narrowed(const Outcome *outcome, const TrialsView *view, GString *hidden) {
    const Table *table = outcome->value->table;
    Table *shown = table_new();
    for (size_t i = 0, measures = 0; i < table_width(table); i++) {
        const char *name = table_name(table, i);
        const Column *column = table_column(table, i);
        bool says_which = g_str_equal(name, TABLE_LABEL) || value_get(variables_of(outcome), name);
        /* Packed percentages are drawn as shares of a whole, which a swept variable is not. */
        if (says_which)
            table_set(shown, name, column_unpacked(column));
        else if (g_str_equal(name, view->main) ||
                 (!g_strv_contains(view->quiet, name) && column_unit(column, &(Unit){0}) &&
                  measures++ < MOST_MEASURES_SHOWN))
            table_set(shown, name, column_ref(column));
        else
            text_list_add(hidden, "%s", name);
        if (g_str_equal(name, view->main) && has_several_labels(outcome))
            table_set(shown, "relative", relative_to_least(column, outcome->points->len));
    }
    return shown;
}

/* A row that was skipped has no runs, and one that was stopped may have fewer than the rest. */
static guint fewest_runs(const Column *main) {
    guint fewest = G_MAXUINT;
    for (size_t row = 0; row < main->length; row++) {
        g_autoptr(Value) cell = column_get(main, row);
        if (cell->type == VALUE_QUANTITY && cell->quantity.runs)
            fewest = MIN(fewest, cell->quantity.runs->len);
    }
    return fewest == G_MAXUINT ? 1 : fewest;
}

static char *table_caption(const Column *main, const char *hidden) {
    guint runs = fewest_runs(main);
    GString *caption = g_string_new(NULL);
    if (runs < FEWEST_RUNS_FOR_INTERVAL)
        g_string_printf(caption, "Medians of %u run%s, too few for an interval.", runs, text_plural(runs));
    else
        g_string_printf(caption, "Medians of %u %sruns, with 95%% intervals.", runs,
                        main->length > 1 ? "interleaved " : "");
    if (*hidden)
        g_string_append_printf(caption, " Also recorded: %s.", hidden);
    return g_string_free(caption, FALSE);
}

/* The numeric variable with the most values, or NULL. */
static const char *swept_axis(const Outcome *outcome) {
    const Value *sweep = value_get(outcome->options, "sweep");
    const char *axis = NULL;
    for (size_t i = 0, most = 1; sweep && i < value_field_count(sweep); i++) {
        const Column *values = value_field(sweep, i)->value->list;
        if (values->type == COLUMN_NUMBERS && values->length > most) {
            axis = value_field(sweep, i)->name;
            most = values->length;
        }
    }
    return axis;
}

/* Whatever tells rows apart, other than the axis, names a series; or without an axis, a bar. */
static void add_chart(const Outcome *outcome, const TrialsView *view, Display *display) {
    const Table *table = outcome->value->table;
    const char *axis = swept_axis(outcome);
    const Column *steps = axis ? table_find(table, axis, NULL) : NULL;
    g_autoptr(Table) drawn = table_new();
    Column *titles = table_set(drawn, TABLE_LABEL, column_new(COLUMN_TEXTS, UNIT_NONE));
    for (size_t row = 0; row < table_rows(table); row++) {
        g_autofree char *title = trials_row_title(outcome, table, row, axis);
        column_add_text(titles, title);
    }
    if (steps)
        table_set(drawn, axis, column_ref(steps));
    table_set(drawn, view->main, column_ref(table_find(table, view->main, NULL)));
    Chart chart = {.table = drawn,
                   .x = steps ? axis : TABLE_LABEL,
                   .y = (const char *[]){view->main, NULL},
                   .by = steps && titles->words->len > 1 ? TABLE_LABEL : NULL};
    /* Too many series to tell apart is no reason to fail a measurement. */
    display_chart_or_note(display, view->caption, &chart);
}

bool trials_present(const Outcome *outcome, const TrialsView *view, Display *display, GError **error) {
    const Value *value = outcome_value(outcome, VALUE_TABLE);
    const Column *main = value ? table_find(value->table, view->main, NULL) : NULL;
    if (!main || !main->length || main->length > MOST_POINTS)
        return true;
    g_autoptr(GString) hidden = g_string_new(NULL);
    Table *shown = narrowed(outcome, view, hidden);
    g_autofree char *caption = table_caption(main, hidden->str);
    display_table(display, caption, value_table(shown), SIZE_MAX);
    if (view->caption)
        add_chart(outcome, view, display);
    return instruments_present(outcome, display, error);
}
