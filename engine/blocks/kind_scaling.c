/* {scaling}: speedup and efficiency, the fits of Amdahl's law and the USL, and what limits the program. */
#include "base/text.h"
#include "blocks/display.h"
#include "blocks/option_columns.h"
#include "calc/scaling.h"

#include <math.h>

static const Option options[] = {
    {"data", OPTION_TABLE, "the table", .required = true},
    {"n", OPTION_TEXT, "the column that counts threads, processors or users", .required = true},
    {"time", OPTION_TEXT, .summary = "the column with the time that a fixed job took; by default, wall"},
    {"throughput", OPTION_TEXT, .summary = "or the column with the rate of work"},
    {"by", OPTION_TEXT, .summary = "a column that tells programs apart; by default, label"},
    {"cores", OPTION_QUANTITY, "the n beyond which processors are shared; by default, as measured",
     .least = 1, .most = INFINITY},
    {0},
};

/* Clients mostly wait, so there may well be more of them than processors. */
static double cores_for(const Value *given) {
    if (value_get(given, "cores"))
        return value_get_number(given, "cores");
    double measured = value_get_number(value_get(given, "data"), SCALING_PROCESSORS);
    bool counts_clients = g_regex_match_simple("conn|client|user|depth|load|concurren",
                                               value_get_text(given, "n"), G_REGEX_CASELESS, 0);
    return measured >= 1 && !counts_clients ? measured : INFINITY;
}

static Scaling scaling_for(const Value *given, const Table *table) {
    const char *throughput = value_get_text(given, "throughput");
    const char *usual_by = table_find(table, TABLE_LABEL, NULL) ? TABLE_LABEL : NULL;
    return (Scaling){.table = table,
                     .n = value_get_text(given, "n"),
                     .measure = throughput ?: value_get_text(given, "time") ?: "wall",
                     .by = value_get_text(given, "by") ?: usual_by,
                     .is_time = !throughput,
                     .cores = cores_for(given)};
}

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    (void)scope;
    if (value_get(outcome->options, "time") && value_get(outcome->options, "throughput"))
        return fail(error, "give either time or throughput, not both");
    for (const Option *option = options; option->name; option++)
        if (option->type == OPTION_TEXT)
            option_columns_check(outcome, option->name);
    const Value *data = value_get(outcome->options, "data");
    if (!data || data->type != VALUE_TABLE || mistakes_count(outcome->mistakes))
        return true;
    Scaling scaling = scaling_for(outcome->options, data->table);
    if (data->open || isnan(scaling.cores)) {
        outcome->value = scaling_stand_in(&scaling);
        return true;
    }
    if (!table_find(data->table, scaling.measure, NULL))
        return fail(error, "name the column to analyse, with time= or throughput=");
    if (table_rows(data->table) == 0)
        return fail(error, "the table has no rows");
    outcome->value = scaling_analyse(&scaling, error);
    return outcome->value;
}

static void show_verdicts(Display *display, const Value *fits) {
    const Column *verdicts = value_get(fits, "verdicts")->list;
    const Column *labels = table_find(fits->table, TABLE_LABEL, NULL);
    g_autoptr(GString) html = g_string_new(NULL);
    for (size_t i = 0; i < verdicts->length; i++) {
        g_string_append(html, "<p>");
        if (verdicts->length > 1)
            markup_printf(html, "<strong>%s:</strong> ", column_text(labels, i));
        else
            g_string_append(html, "<strong>Verdict:</strong> ");
        markup_printf(html, "%s</p>\n", column_text(verdicts, i));
    }
    display_add(display, EXHIBIT_MARKUP, NULL, html->str);
}

/* The fits on their side, with a row a parameter, since there are more of those than programs. */
static Value *parameter_table(const Table *fits) {
    const Column *labels = table_find(fits, TABLE_LABEL, NULL);
    Table *table = table_new();
    for (size_t i = labels ? 1 : 0; i < table_width(fits); i++) {
        g_autoptr(Value) row = value_record();
        value_set(row, "fitted", value_text(table_name(fits, i)));
        for (size_t program = 0; program < table_rows(fits); program++)
            value_set(row, labels ? column_text(labels, program) : "value",
                      column_get(table_column(fits, i), program));
        table_add_row(table, row);
    }
    return value_table(table);
}

static Value *point_table(const Table *points) {
    Table *table = table_new();
    for (size_t i = 0; i < table_width(points); i++)
        if (!g_str_equal(table_name(points, i), SCALING_BEYOND))
            table_set(table, table_name(points, i), column_ref(table_column(points, i)));
    return value_table(table);
}

static void show_notes(Display *display, const Scaling *scaling, const Table *points) {
    const Column *n = table_find(points, scaling->n, NULL);
    double least = INFINITY, most = 0;
    for (size_t row = 0; row < n->length; row++) {
        least = fmin(least, column_number(n, row));
        most = fmax(most, column_number(n, row));
    }
    g_autofree char *shared = g_strdup_printf("Beyond %s = %g the processors are shared. Those points are "
                                              "hollow, and left out of Amdahl's fit; the USL "
                                              "takes them all, and so describes the program on this machine.",
                                              scaling->n, scaling->cores);
    if (most > scaling->cores)
        display_add(display, EXHIBIT_NOTE, NULL, shared);
    if (least > 1)
        display_add(display, EXHIBIT_WARNING, NULL,
                    "The speedup is taken to be linear up to the first point. Measure at 1 as well.");
}

/* Other programs take processors just as a serial part would, and the laws cannot tell the two apart. */
static void warn_if_starved(Display *display, const Scaling *scaling) {
    const Column *wall = table_find(scaling->table, "wall", NULL);
    const Column *user = table_find(scaling->table, "user", NULL);
    const Column *system = table_find(scaling->table, "system", NULL);
    if (!wall || !user || !system || isinf(scaling->cores))
        return;
    for (size_t row = 0; row < wall->length; row++)
        if (column_number(user, row) + column_number(system, row) > 0.9 * column_number(wall, row))
            return;
    display_add(display, EXHIBIT_WARNING, NULL,
                "No point kept even one processor busy. If the program should have, other work took the "
                "processors: measure again on an idle machine. If it mostly waits, give cores=inf.");
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    const Value *fits = outcome_value(outcome, VALUE_TABLE);
    if (!fits)
        return true;
    show_verdicts(display, fits);
    const Table *points = value_get(fits, "points")->table;
    if (table_rows(points) == 0)
        return true;
    Scaling scaling = scaling_for(outcome->options, value_get(outcome->options, "data")->table);
    warn_if_starved(display, &scaling);
    Chart chart = {.table = points,
                   .type = "scatter",
                   .x = scaling.n,
                   .y = (const char *[]){"speedup", NULL},
                   .by = table_rows(fits->table) > 1 ? TABLE_LABEL : NULL,
                   .curves = value_get(fits, "curves")->table,
                   .hollow = SCALING_BEYOND};
    if (!display_chart(display, "Speedup, with the fitted laws.", &chart, error))
        return false;
    show_notes(display, &scaling, points);
    display_table(display, "Speedup, efficiency and the Karp-Flatt serial fraction.", point_table(points),
                  table_rows(points));
    display_table(display, "The fits of Amdahl's law and, from alpha on, of the Universal Scalability Law.",
                  parameter_table(fits->table), table_width(fits->table));
    return true;
}

const Kind kind_scaling = {.name = "scaling",
                           .summary = "shows how a program scales, and fits Amdahl's law and the USL",
                           .role = ROLE_COMPUTES,
                           .body_is_options = true,
                           .options = {options},
                           .compute = compute,
                           .present = present};
