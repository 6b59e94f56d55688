#include "blocks/service_view.h"

#include "base/text.h"
#include "blocks/reading.h"
#include "model/table.h"

static void present_costs(const Value *value, Display *display) {
    static const char *const shown[] = {"wall", "user", "system", "max_rss", "faults", "switches", NULL};
    const Value *wall = value_get(value, "wall");
    if (wall && wall->type == VALUE_UNAVAILABLE) {
        g_autofree char *note = g_strdup_printf("No totals: %s.", wall->unavailable.reason);
        display_add(display, EXHIBIT_NOTE, NULL, note);
        return;
    }
    display_fields(display, "What the service used, from its start to its end.", value, shown);
}

/* A server that logs each request would fill pages. */
static void present_log(const char *log, Display *display) {
    enum { END_LINES = 10 };
    g_autofree char *excerpt = text_excerpt(log ?: "", END_LINES);
    if (*excerpt)
        display_add(display, EXHIBIT_OUTPUT, NULL, excerpt);
}

bool service_present(const Outcome *outcome, Display *display, GError **error) {
    const Result *result = outcome->result;
    const Value *report = result ? value_get(result->value, "report") : NULL;
    bool was_read = report && report->type != VALUE_UNAVAILABLE;
    if (outcome->state != OUTCOME_DONE)
        display_output(display, outcome);
    else if (result && !was_read)
        present_log(result->output, display);
    if (!result || !result->value)
        return true;
    present_costs(result->value, display);
    const char *ended_by = value_get_text(result->details, "ended_by");
    if (g_strcmp0(ended_by, "SIGKILL") == 0)
        display_add(display, EXHIBIT_WARNING, NULL,
                    "It did not end on SIGTERM, and was killed. If it needs longer, raise its grace.");
    if (g_strcmp0(ended_by, "itself") == 0 && outcome->state == OUTCOME_DONE)
        display_add(display, EXHIBIT_NOTE, NULL, "It ended by itself, with status 0.");
    return !was_read || display_reading(display, report, result->details, error);
}
