/* `use=true`: samples the machine and the block's processes from its first counted run to its last. */
#include "blocks/instrument.h"
#include "measure/use.h"

#include <math.h>

typedef struct {
    pid_t *launchers;    /* by the index of the trial */
    UseSampler *sampler; /* NULL until the first run */
} Watching;

static void *open_watching(const Outcome *outcome, const Trials *trials) {
    if (!option_is_true(outcome->options, "use"))
        return NULL;
    Watching *watching = g_new0(Watching, 1);
    watching->launchers = g_new0(pid_t, trials_count(trials));
    return watching;
}

static void free_watching(void *state) {
    Watching *watching = state;
    if (watching->sampler)
        value_unref(use_finish(watching->sampler));
    g_free(watching->launchers);
    g_free(watching);
}

static void attach(void *state, Trial *trial, pid_t launcher) {
    ((Watching *)state)->launchers[trial->index] = launcher;
}

static void begin(void *state, Trial *trial) {
    Watching *watching = state;
    if (!watching->sampler)
        watching->sampler = use_start();
    use_begin_run(watching->sampler, trial->judged ?: watching->launchers[trial->index]);
}

static void end(void *state, Trial *trial) {
    (void)trial;
    use_end_run(((Watching *)state)->sampler);
}

/* It goes into the details too, since a block without a name may keep no value. */
static void store(void *state, Value *value, Value *details) {
    Watching *watching = state;
    if (!watching->sampler)
        return;
    g_autoptr(Value) use = use_finish(g_steal_pointer(&watching->sampler));
    value_set(value, "use", value_ref(use));
    value_set(details, "use", value_ref(use));
}

static bool stand_in(Outcome *outcome, GError **error) {
    (void)error;
    if (value_get(outcome->options, "use"))
        value_set(outcome->value, "use", value_unavailable(CAUSE_PENDING, "it has not run yet"));
    return true;
}

static void present_verdict(const Value *use, Display *display) {
    const Value *verdict = value_get(use, "verdict");
    const char *evidence = value_get_text(use, "evidence");
    if (verdict && verdict->type == VALUE_TEXT && evidence) {
        g_autofree char *html =
            g_markup_printf_escaped("<p><strong>Verdict: %s.</strong> %s</p>", verdict->text, evidence);
        display_add(display, EXHIBIT_MARKUP, NULL, html);
    } else if (verdict && verdict->type == VALUE_UNAVAILABLE) {
        g_autofree char *note = g_strdup_printf("No verdict: %s.", verdict->unavailable.reason);
        display_add(display, EXHIBIT_NOTE, NULL, note);
    }
}

static double peak_of(const Table *series, const char *name) {
    const Column *column = table_find(series, name, NULL);
    double peak = NAN;
    for (size_t row = 0; column && row < column->length; row++)
        peak = fmax(peak, column_number(column, row));
    return peak;
}

/* Draws those of the columns NAMES that were measured, unless none of them reaches LEAST. */
static bool present_series(const Table *series, const char *const *names, double least, const char *axis,
                           Display *display, GError **error) {
    g_autoptr(GPtrArray) measured = g_ptr_array_new();
    bool telling = false;
    for (; *names; names++) {
        double peak = peak_of(series, *names);
        if (!isnan(peak))
            g_ptr_array_add(measured, (void *)*names);
        telling |= peak >= least;
    }
    g_ptr_array_add(measured, NULL);
    g_autofree char *caption = g_strdup_printf("The whole machine's %s while the block ran.", axis);
    Chart chart = {series, "line", "time", (const char **)measured->pdata, .y_label = axis};
    return !telling || display_chart(display, caption, &chart, error);
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    const Value *use = outcome->result ? value_get(outcome->result->details, "use") : NULL;
    if (!use || use->type != VALUE_TABLE)
        return true;
    present_verdict(use, display);
    display_table(display, "Utilization, saturation and errors of the whole machine.", value_ref(use),
                  SIZE_MAX);
    const Value *series = value_get(use, "series");
    if (!series || series->type != VALUE_TABLE || table_rows(series->table) < 2)
        return true;
    static const char *const used[] = {"cpu", "memory", "disk", NULL};
    static const char *const stalled[] = {"cpu_stall", "memory_stall", "disk_stall", NULL};
    return present_series(series->table, used, 0, "utilization", display, error) &&
           present_series(series->table, stalled, 0.1, "saturation", display, error);
}

const Instrument instrument_use = {.open = open_watching,
                                   .attach = attach,
                                   .begin = begin,
                                   .end = end,
                                   .store = store,
                                   .free = free_watching,
                                   .stand_in = stand_in,
                                   .present = present};
