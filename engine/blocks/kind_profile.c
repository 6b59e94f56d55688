/* {profile}: samples a command's call stacks. */
#include "blocks/display.h"
#include "blocks/execution.h"
#include "blocks/placement.h"
#include "measure/readings.h"
#include "model/format.h"
#include "model/profile_table.h"
#include "model/random.h"
#include "profile/sampler.h"

enum { FUNCTIONS_SHOWN = 8, FEW_SAMPLES = 100 };

static const Option options[] = {
    {"mode", OPTION_CHOICE, "what is measured", "cpu", .choices = (const char *const[]){"cpu", NULL}},
    {"frequency", OPTION_QUANTITY, "how often each running thread is sampled", "999/s", .unit = {.time = -1},
     .least = 1, .most = 20000},
    {0},
};

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    (void)scope;
    if (!block_has_body(outcome->block))
        return fail(error, "this profile block is empty; give it a command");
    outcome->value = value_profile(profile_new("CPU time", UNIT_SECONDS, 1));
    outcome->value->open = true;
    g_autoptr(Readings) readings = readings_new();
    readings_add_exit(readings, &(Exit){0});
    static const char *const counts[] = {"samples", "lost", "cut"};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        readings_add(readings, counts[i], 0, UNIT_NONE);
    readings_stand_in(readings, outcome->value);
    return true;
}

static bool execute(const Outcome *outcome, Execution *execution, Result *result, GError **error) {
    g_autofree char *line = g_strstrip(g_strdup(outcome->block->fence->body));
    g_autoptr(Capture) capture = capture_new(CAPTURE_PIPE, error);
    g_autoptr(Process) process = capture ? execution_prepare(execution, line, capture, error) : NULL;
    if (!process)
        return false;
    SamplerSettings settings = {.frequency_hz = value_get_number(outcome->options, "frequency")};
    g_autoptr(Sampler) sampler = sampler_new(process, &settings, error);
    if (!sampler) {
        result->state = RESULT_SKIPPED;
        return false;
    }
    process_start(process);
    Exit exit;
    bool ended = process_wait(process, execution->deadline_ns, &exit, error);
    result->output = capture_transcript(capture);
    if (!ended)
        return false;
    result->value = sampler_finish(sampler);
    result->value->profile->origin = g_intern_string(execution->origin);
    result->value->profile->seed = random_seed(execution->origin);
    g_autoptr(Readings) readings = readings_new();
    readings_add_exit(readings, &exit);
    readings_store(readings, result->value, execution->origin, "");
    return exit_check(&exit, error);
}

static char *field_text(const Value *profile, const char *name) {
    const Value *field = value_get(profile, name);
    return field ? format_value(field) : g_strdup("unavailable");
}

static void add_method(Display *display, const Value *profile) {
    static const char *const parts[][3] = {{"", "samples", " samples"},
                                           {" at ", "frequency", ""},
                                           {"; ", "lost", " lost"},
                                           {", ", "cut", " with a cut stack"},
                                           {". The command took ", "wall", ""},
                                           {": ", "user", " in user mode"},
                                           {" and ", "system", " in the kernel"},
                                           {". Method: ", "method", "."}};
    g_autoptr(GString) note = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *text = field_text(profile, parts[i][1]);
        g_string_append_printf(note, "%s%s%s", parts[i][0], text, parts[i][2]);
    }
    display_add(display, EXHIBIT_NOTE, NULL, note->str);
}

static void add_warnings(Display *display, const Value *profile) {
    double samples = value_get_number(profile, "samples");
    double system_s = value_get_number(profile, "system");
    if (samples < FEW_SAMPLES)
        display_add(display, EXHIBIT_WARNING, NULL,
                    samples ? "With so few samples, the shares are rough. Give the command more work."
                            : "The command used too little CPU time to be sampled. Give it more work.");
    if (value_get_number(profile, "lost") > samples / 100)
        display_add(display, EXHIBIT_WARNING, NULL,
                    "More than 1% of the samples were lost. Lower the frequency.");
    if (system_s > 0.02 && system_s > value_get_number(profile, "user") / 4)
        display_add(display, EXHIBIT_WARNING, NULL,
                    "Over a fifth of the CPU time was spent in the kernel, which this profile does not see. "
                    "Its shares are of user time.");
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    (void)error;
    display_output(display, outcome);
    const Value *value = outcome_value(outcome, VALUE_PROFILE);
    if (!value)
        return true;
    if (profile_total(value->profile).weight > 0) {
        g_autofree char *caption =
            g_strdup_printf("%s by call stack. A frame's width is its share, and its callers lie below it.",
                            value->profile->event);
        display_add(display, EXHIBIT_FLAME, caption, NULL)->flame.profile = value->profile;
        display_table(display, "Functions by their own share (self), and with all that they call (total).",
                      value_table(profile_functions(value->profile)), FUNCTIONS_SHOWN);
    }
    add_method(display, value);
    add_warnings(display, value);
    return true;
}

const Kind kind_profile = {.name = "profile",
                           .summary = "samples the call stacks of a command",
                           .role = ROLE_EXECUTES,
                           .language = "sh",
                           .options = {options, placement_options},
                           .compute = compute,
                           .execute = execute,
                           .present = present};
