/* `events`: performance counters as more columns, for the kinds that have that option. */
#include "blocks/instrument.h"
#include "measure/counters.h"

typedef struct {
    Counters *counters;
    pid_t *launchers; /* by the index of the trial */
    Value *costs;     /* the columns that a run has anyway, which an event of the same name leaves alone */
} Counting;

static Counters *counters_asked_for(const Outcome *outcome, GError **error) {
    g_auto(GStrv) names = option_words(outcome->options, "events");
    return counters_new((const char **)names, error);
}

static void *open_counting(const Outcome *outcome, const Trials *trials) {
    Counters *counters =
        kind_find_option(outcome->block->kind, "events", NULL) ? counters_asked_for(outcome, NULL) : NULL;
    if (!counters)
        return NULL;
    Counting *counting = g_new(Counting, 1);
    *counting = (Counting){counters, g_new0(pid_t, trials_count(trials)), exit_record(&(Exit){0})};
    return counting;
}

static void free_counting(void *state) {
    Counting *counting = state;
    counters_free(counting->counters);
    g_free(counting->launchers);
    value_unref(counting->costs);
    g_free(counting);
}

static void attach(void *state, Trial *trial, pid_t launcher) {
    ((Counting *)state)->launchers[trial->index] = launcher;
}

static void begin(void *state, Trial *trial) {
    Counting *counting = state;
    counters_attach(counting->counters, counting->launchers[trial->index]);
}

static void end(void *state, Trial *trial) {
    Counting *counting = state;
    g_autoptr(Value) counts = counters_take(counting->counters);
    g_autoptr(Value) columns = value_record();
    for (size_t i = 0; i < value_field_count(counts); i++)
        if (!value_get(counting->costs, value_field(counts, i)->name))
            value_set(columns, value_field(counts, i)->name, value_ref(value_field(counts, i)->value));
    readings_add_record(trial->readings, columns, NULL);
}

static bool stand_in(Outcome *outcome, GError **error) {
    if (!value_get(outcome->options, "events"))
        return true;
    g_autoptr(Counters) counters = counters_asked_for(outcome, error);
    if (!counters)
        return error_locate(error, block_option_place(outcome->block, "events"));
    g_autoptr(Value) counts = counters_stand_in(counters);
    Table *table = outcome->value->table;
    for (size_t i = 0; i < value_field_count(counts); i++) {
        const Field *count = value_field(counts, i);
        Column *column = column_new(COLUMN_CELLS, UNIT_NONE);
        while (column->length < table_rows(table))
            column_add(column, value_ref(count->value));
        table_set(table, count->name, column);
    }
    return true;
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    (void)error;
    const Value *value = outcome_value(outcome, VALUE_TABLE);
    const Column *coverage = value ? table_find(value->table, COUNTERS_COVERAGE, NULL) : NULL;
    bool scaled = false;
    for (size_t row = 0; coverage && row < coverage->length; row++)
        scaled |= column_number(coverage, row) < 0.99;
    if (scaled)
        display_add(display, EXHIBIT_WARNING, NULL,
                    "Some events had a counter for only part of each run, as the column \"" COUNTERS_COVERAGE
                    "\" shows, so their counts are scaled up. For exact counts, ask for fewer events.");
    return true;
}

const Instrument instrument_counters = {.open = open_counting,
                                        .attach = attach,
                                        .begin = begin,
                                        .end = end,
                                        .free = free_counting,
                                        .stand_in = stand_in,
                                        .present = present};
