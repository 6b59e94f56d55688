#include "blocks/load_view.h"

#include "base/text.h"
#include "blocks/skip.h"
#include "blocks/trials_view.h"
#include "model/format.h"
#include "model/quantity.h"

#include <math.h>

enum { MOST_ROWS_NAMED = 4, MOST_SERIES = 8 };

static const double MISSED_BELOW = 0.99, BUSY_ABOVE = 0.9, LITTLE_WITHIN = 0.1;
/* A lag below this is the time that any sleeper takes to wake. */
static const double NOTABLE_LAG_S = 100e-6, NOTABLE_SHARE = 0.25;

/* A row of the table, with the options that it was measured under. */
typedef struct {
    const Value *cells, *options;
} Row;

static double cell(const Row *row, const char *name) {
    return value_get_number(row->cells, name);
}

/* Appends FORMAT with the named cell in place of its %s. */
static void append_cell(GString *text, const char *format, const Value *record, const char *name) {
    g_autofree char *shown = value_get(record, name) ? format_value(value_get(record, name)) : g_strdup("?");
    g_string_append_printf(text, format, shown);
}

/* A median would hide errors that most runs were spared. */
static double sum_of_runs(const Row *row, const char *name) {
    const Value *value = value_get(row->cells, name);
    const GArray *runs = value && value->type == VALUE_QUANTITY ? value->quantity.runs : NULL;
    double sum = runs ? 0 : cell(row, name);
    for (guint i = 0; runs && i < runs->len; i++)
        sum += g_array_index(runs, double, i);
    return sum;
}

static void describe_errors(const Row *row, GString *text) {
    static const char *const kinds_of_error[][2] = {
        {"connect_errors", "could not connect"},
        {"resets", "were cut off"},
        {"timeouts", "timed out"},
        {"malformed", "had a malformed reply"},
        {"status_4xx", "had a 4xx status"},
        {"status_5xx", "had a 5xx status"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds_of_error); i++) {
        double count = sum_of_runs(row, kinds_of_error[i][0]);
        g_autofree char *number = format_number(count, UNIT_NONE);
        if (count > 0)
            text_list_add(text, "%s %s", number, kinds_of_error[i][1]);
    }
}

/* In a short, slow run, a single request is more than 1%. */
static void describe_missed_rate(const Row *row, GString *text) {
    double asked = value_get_number(row->options, "rate");
    if (!(cell(row, "rate") < MISSED_BELOW * asked - 1 / value_get_number(row->options, "duration")))
        return;
    append_cell(text, "%s", row->cells, "rate");
    append_cell(text, " of %s", row->options, "rate");
}

static void describe_busy(const Row *row, GString *text) {
    if (cell(row, "generator_cpu") > BUSY_ABOVE)
        append_cell(text, "it used %s of a processor", row->cells, "generator_cpu");
    else if (cell(row, "generator_lag") > fmax(NOTABLE_LAG_S, NOTABLE_SHARE * cell(row, "mean")))
        append_cell(text, "it sent %s late on average, which the latencies include", row->cells,
                    "generator_lag");
}

static void describe_queue(const Row *row, GString *text) {
    if (!(cell(row, "queued") > NOTABLE_SHARE * cell(row, "requests")))
        return;
    append_cell(text, "%s", row->cells, "queued");
    append_cell(text, " of %s", row->cells, "requests");
}

static bool little_agrees(const Row *row) {
    return fabs(cell(row, "in_flight") - cell(row, "little")) <= LITTLE_WITHIN * cell(row, "little");
}

static void describe_little(const Row *row, GString *text) {
    append_cell(text, "%s", row->cells, "in_flight");
    append_cell(text, " against %s", row->cells, "little");
}

static void describe_agreement(const Row *row, GString *text) {
    if (little_agrees(row))
        describe_little(row, text);
}

static void describe_disagreement(const Row *row, GString *text) {
    if (!little_agrees(row) && !isnan(cell(row, "requests")))
        describe_little(row, text);
}

/* Said once, of all the rows that DESCRIBE has something to say about. */
typedef struct {
    ExhibitType type;
    void (*describe)(const Row *row, GString *text);
    const char *opening, *closing;
} Remark;

static const Remark remarks[] = {
    {EXHIBIT_WARNING, describe_errors, "Some requests failed", "Errors do not count towards the rate."},
    {EXHIBIT_WARNING, describe_missed_rate, "The rate was missed",
     "Where requests pile up, latency grows with the duration; lower the rate for a steady figure."},
    {EXHIBIT_WARNING, describe_busy, "The generator, not the server, was the limit",
     "Give it an idle processor of its own with cpus."},
    {EXHIBIT_WARNING, describe_queue, "Requests queued for a connection",
     "Their wait counts as latency. If the server could take more at once, raise connections."},
    {EXHIBIT_NOTE, describe_agreement,
     "Little's law holds within 10%. Requests in flight, sampled on their own, against rate × mean latency",
     ""},
    {EXHIBIT_NOTE, describe_disagreement,
     "Requests in flight differ by over 10% from Little's rate × mean latency",
     "The law needs a steady state, a latency for each request, and a run long enough to sample."},
};

static void add_remark(const Outcome *outcome, const Remark *remark, Display *display) {
    const Table *table = outcome->value->table;
    g_autoptr(GString) text = g_string_new(remark->opening);
    size_t found = 0;
    for (size_t i = 0; i < table_rows(table); i++) {
        g_autoptr(Value) cells = table_row(table, i);
        g_autoptr(GString) finding = g_string_new(NULL);
        remark->describe(&(Row){cells, point_at(outcome->points, i % outcome->points->len)->options},
                         finding);
        if (!finding->len || found++ >= MOST_ROWS_NAMED)
            continue;
        g_autofree char *title = trials_row_title(outcome, table, i, NULL);
        g_string_append_printf(text, "%s %s (%s)", found > 1 ? ";" : ":", finding->str, title);
    }
    if (found > MOST_ROWS_NAMED)
        g_string_append_printf(text, "; and %zu more", found - MOST_ROWS_NAMED);
    g_string_append_printf(text, ".%s%s", *remark->closing ? " " : "", remark->closing);
    if (found)
        display_add(display, remark->type, NULL, text->str);
}

/* Each cause once, however many rows it touched. */
static void add_skips(const Table *table, Display *display) {
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < table_rows(table); i++) {
        g_autoptr(Value) cells = table_row(table, i);
        const Value *requests = value_get(cells, "requests");
        if (!requests || requests->type != VALUE_UNAVAILABLE)
            continue;
        g_autofree char *note =
            g_strdup_printf("Some rows were skipped: %s.", skip_cause(requests->unavailable.reason));
        if (g_hash_table_add(said, g_strdup(note)))
            display_add(display, EXHIBIT_NOTE, NULL, note);
    }
}

static void add_percentiles(const Outcome *outcome, Display *display) {
    const Value *counted = value_get(outcome->value, LOAD_LATENCIES);
    size_t trials = table_rows(outcome->value->table);
    if (!counted || counted->type != VALUE_TABLE || trials > MOST_SERIES)
        return;
    g_autoptr(Table) drawn = table_new();
    Column *titles = table_set(drawn, TABLE_LABEL, column_new(COLUMN_TEXTS, UNIT_NONE));
    for (size_t row = 0; row < table_rows(counted->table); row++) {
        g_autofree char *title = trials_row_title(outcome, counted->table, row, NULL);
        column_add_text(titles, title);
    }
    for (const char *const *name = (const char *[]){"latency", "count", NULL}; *name; name++)
        if (table_find(counted->table, *name, NULL))
            table_set(drawn, *name, column_ref(table_find(counted->table, *name, NULL)));
    Chart chart = {drawn, "percentile", "latency", (const char *[]){"count", NULL}, TABLE_LABEL, .log = "y"};
    display_chart_or_note(display, "Latency by percentile, over all requests.", &chart);
}

bool load_present(const Outcome *outcome, Display *display, GError **error) {
    static const char *const quiet[] = {"mean", "p90", "max", NULL};
    const Value *value = outcome_value(outcome, VALUE_TABLE);
    if (!value || !table_rows(value->table) || table_rows(value->table) > MOST_POINTS)
        return true;
    bool open_loop = value_get(outcome->options, "rate");
    const char *caption = open_loop ? "The 99th percentile of latency, from when each request was due."
                                    : "Replies a second, with requests sent as fast as replies come.";
    TrialsView view = {open_loop ? "p99" : "rate", outcome->points->len > 1 ? caption : NULL, quiet};
    if (!trials_present(outcome, &view, display, error))
        return false;
    add_skips(value->table, display);
    add_percentiles(outcome, display);
    for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++)
        add_remark(outcome, &remarks[i], display);
    const char *cause = outcome->result ? value_get_text(outcome->result->details, LOAD_FIRST_FAULT) : NULL;
    g_autofree char *note = cause ? g_strdup_printf("The first request to go unanswered: %s.", cause) : NULL;
    if (note)
        display_add(display, EXHIBIT_NOTE, NULL, note);
    return true;
}
