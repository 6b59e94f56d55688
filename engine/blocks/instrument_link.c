/* What became of the packets of a block that is on a link. Its placements do the counting. */
#include "blocks/instrument.h"
#include "model/format.h"

static void *open_trials(const Outcome *outcome, const Trials *trials) {
    return value_get(outcome->options, "on") ? (void *)trials : NULL;
}

static void store(void *state, Value *value, Value *details) {
    const Trials *trials = state;
    for (size_t i = 0; i < trials_count(trials); i++) {
        g_autoptr(Value) row = trial_row_new(trials_at(trials, i));
        placement_store_traffic(trials_at(trials, i)->placement, row, value, details);
    }
}

static bool stand_in(Outcome *outcome, GError **error) {
    (void)error;
    if (value_get(outcome->options, "on"))
        value_set(outcome->value, "link", value_unavailable(CAUSE_PENDING, "it has not run yet"));
    return true;
}

static double total_of(const Table *traffic, const char *name) {
    const Column *column = table_find(traffic, name, NULL);
    double total = 0;
    for (size_t row = 0; column && row < column->length; row++)
        total += column_number(column, row);
    return total;
}

static char *shown_total(const Table *traffic, const char *name) {
    return format_number(total_of(traffic, name), UNIT_NONE);
}

static void present_totals(const Table *traffic, Display *display) {
    g_autofree char *forwarded = shown_total(traffic, "forwarded");
    g_autofree char *lost = shown_total(traffic, "lost");
    g_autofree char *dropped = shown_total(traffic, "dropped");
    g_autofree char *overrun = shown_total(traffic, "overrun");
    g_autofree char *note = g_strdup_printf(
        "Packets on the link: %s forwarded, %s lost, %s dropped at the queue, %s dropped by the relay.",
        forwarded, lost, dropped, overrun);
    display_add(display, EXHIBIT_NOTE, NULL, note);
}

static bool any_row_was_late(const Table *traffic) {
    for (size_t i = 0; i < table_rows(traffic); i++) {
        g_autoptr(Value) row = table_row(traffic, i);
        if (value_get_number(row, "late") > value_get_number(row, "forwarded") / 10)
            return true;
    }
    return false;
}

/* A block that runs during another would only repeat that one's counts. */
static bool present(const Outcome *outcome, Display *display, GError **error) {
    (void)error;
    const Value *traffic = outcome->result ? value_get(outcome->result->details, "link") : NULL;
    if (!traffic || traffic->type != VALUE_TABLE || value_get(outcome->options, "during"))
        return true;
    if (total_of(traffic->table, "forwarded") + total_of(traffic->table, "lost") > 0)
        present_totals(traffic->table, display);
    if (total_of(traffic->table, "overrun") > 0)
        display_add(display, EXHIBIT_WARNING, NULL,
                    "The link's relay could not keep up, and dropped packets that the link should have "
                    "carried. Lower the rate, or close other programs.");
    if (any_row_was_late(traffic->table))
        display_add(display, EXHIBIT_WARNING, NULL,
                    "The link's relay was short of processor time, and delivered over a tenth of the packets "
                    "late. Lower the rate, or close other programs.");
    return true;
}

const Instrument instrument_link = {
    .open = open_trials, .store = store, .stand_in = stand_in, .present = present};
