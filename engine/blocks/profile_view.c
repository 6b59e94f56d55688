#include "blocks/profile_view.h"

#include "blocks/profile_annotate.h"
#include "blocks/profile_preloaded.h"
#include "model/format.h"
#include "model/profile_table.h"

#include <math.h>
#include <string.h>

enum { FUNCTIONS_SHOWN = 8, FEW_SAMPLES = 100 };

static void add_method(Display *display, const Value *profile, bool has_command) {
    const char *took = has_command ? ". The command took " : ". Observed for ";
    const char *const parts[][3] = {
        {"", "samples", " samples"},          {" at ", "frequency", ""},
        {" with a period of ", "period", ""}, {"; ", "lost", " lost"},
        {", ", "cut", " with a cut stack"},   {took, "wall", ""},
        {": ", "user", " in user mode"},      {" and ", "system", " in the kernel"},
        {". Method: ", "method", "."}};
    g_autoptr(GString) note = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        /* Only samples are lost in this sense. */
        if (!note->len && g_str_equal(parts[i][1], "lost"))
            continue;
        const Value *field = value_get(profile, parts[i][1]);
        g_autofree char *text = field ? format_value(field) : NULL;
        /* A note that begins with a later part needs no punctuation before it. */
        const char *lead = parts[i][0] + (note->len ? 0 : strspn(parts[i][0], ".,;: "));
        if (text && field->type != VALUE_UNAVAILABLE)
            g_string_append_printf(note, "%s%s%s", lead, text, parts[i][2]);
    }
    display_add(display, EXHIBIT_NOTE, NULL, note->str);
}

static void add_event_warnings(Display *display, const Value *profile) {
    double samples = value_get_number(profile, "samples");
    if (samples < FEW_SAMPLES && value_get_number(profile, "period") > 1)
        display_add(
            display, EXHIBIT_WARNING, NULL,
            "With so few samples, the counts are rough. Lower the period, or give the command more work.");
    if (value_get_number(profile, "lost") > samples / 100)
        display_add(display, EXHIBIT_WARNING, NULL,
                    "More than 1% of the samples were lost, so the counts are too low. Raise the period.");
}

static void add_time_warnings(Display *display, const Value *profile) {
    double samples = value_get_number(profile, "samples");
    double system_s = value_get_number(profile, "system");
    /* Only the timer has this field. */
    double unseen = value_get_number(profile, "unseen");
    double total_s = profile_total(profile->profile).weight * profile->profile->factor;
    double visible_s = value_get_number(profile, "user") + (option_is_true(profile, "kernel") ? system_s : 0);
    if (isnan(unseen) && value_get_number(profile, "lost") == 0 && visible_s > 0.1 && total_s < visible_s / 2)
        display_add(display, EXHIBIT_WARNING, NULL,
                    "Over half of the CPU time is missing, as happens when processes or threads end before "
                    "their first sample. Raise the frequency.");
    else if (samples < FEW_SAMPLES && !(unseen > 0))
        display_add(display, EXHIBIT_WARNING, NULL,
                    samples ? "With so few samples, the shares are rough. Give the command more work."
                            : "The command used too little CPU time to be sampled. Give it more work.");
    if (value_get_number(profile, "lost") > samples / 100)
        display_add(display, EXHIBIT_WARNING, NULL,
                    "More than 1% of the samples were lost. Lower the frequency.");
    double used_s = value_get_number(profile, "user") + system_s;
    double missed_s = used_s - total_s;
    if (unseen > 0 || (unseen == 0 && missed_s > 0.05 && missed_s > used_s / 5))
        display_add(display, EXHIBIT_WARNING, NULL,
                    "The timer missed part of the command. It cannot see static programs, those that handle "
                    "SIGURG, or threads that live for only a few milliseconds.");
    if (!option_is_true(profile, "kernel") && system_s > 0.02 &&
        system_s > value_get_number(profile, "user") / 4)
        display_add(display, EXHIBIT_WARNING, NULL,
                    "Over a fifth of the CPU time was spent in the kernel, which this profile does not see. "
                    "Its shares are of user time.");
}

static bool present_cpu(const Value *profile, Display *display, G_GNUC_UNUSED GError **error) {
    if (value_get(profile, "period"))
        add_event_warnings(display, profile);
    else
        add_time_warnings(display, profile);
    return true;
}

static bool present_waits(const Value *profile, Display *display, G_GNUC_UNUSED GError **error) {
    const char *why_hidden = value_get_text(profile, "why_hidden");
    g_autofree char *hidden = why_hidden ? g_strdup_printf("Some waits are [hidden]: %s.", why_hidden) : NULL;
    if (hidden)
        display_add(display, EXHIBIT_WARNING, NULL, hidden);
    if (value_get_number(profile, "samples") < FEW_SAMPLES)
        display_add(display, EXHIBIT_WARNING, NULL,
                    "With so few samples, the shares are rough. The command was brief, or hardly waited.");
    display_add(
        display, EXHIBIT_NOTE, NULL,
        "The times of all threads are added up, so the total can exceed the time that the command took.");
    return true;
}

typedef struct {
    const char *mode;
    bool (*present)(const Value *profile, Display *display, GError **error);
    Table *(*functions)(const Profile *profile);
} View;

static const View views[] = {
    {"cpu", present_cpu, profile_functions},     {"heap", present_heap, preloaded_callers},
    {"locks", present_locks, preloaded_callers}, {"offcpu", present_waits, profile_functions},
    {"wall", present_waits, profile_functions},
};

static void add_stacks(Display *display, const Profile *profile, const View *view) {
    g_autofree char *caption = g_strdup_printf(
        "%s by call stack. A frame's width is its share, and its callers lie below it.", profile->event);
    display_add(display, EXHIBIT_FLAME, caption, NULL)->flame.profile = profile;
    g_autoptr(Table) functions = view ? view->functions(profile) : profile_functions(profile);
    display_table(display, "Functions by their own share (self), and with all that they call (total).",
                  value_table(profile_rows_with(functions, "self")), FUNCTIONS_SHOWN);
}

bool profile_view_present(const Outcome *outcome, const Value *profile, Display *display, GError **error) {
    const View *view = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
        if (g_strcmp0(views[i].mode, value_get_text(outcome->options, "mode")) == 0)
            view = &views[i];
    if (profile_total(profile->profile).weight > 0)
        add_stacks(display, profile->profile, view);
    profile_annotate_present(outcome, display);
    if (view && !view->present(profile, display, error))
        return false;
    add_method(display, profile, block_has_body(outcome->block));
    return true;
}
