/* {profile}: samples a command's call stacks. */
#include "blocks/annotate.h"
#include "blocks/instrument.h"
#include "blocks/placement.h"
#include "measure/readings.h"
#include "measure/use.h"
#include "model/format.h"
#include "model/profile_table.h"
#include "model/random.h"
#include "profile/sampler.h"

#include <math.h>

enum { FUNCTIONS_SHOWN = 8, FEW_SAMPLES = 100 };

static const Option options[] = {
    {"mode", OPTION_CHOICE, "what is measured", "cpu", .choices = (const char *const[]){"cpu", NULL}},
    {"frequency", OPTION_QUANTITY, "how often each running thread is sampled", "999/s", .unit = {.time = -1},
     .least = 1, .most = 20000},
    {"event", OPTION_TEXT,
     .summary = "an event to sample instead of CPU time, such as cache-misses or page-faults"},
    {"period", OPTION_COUNT, "how many such events lie between two samples", .least = 1, .most = 1e12},
    {"annotate", OPTION_WORDS, .summary = "functions to show by line and by instruction"},
    {0},
};

static SamplerSettings settings_of(const Outcome *outcome) {
    double period = value_get_number(outcome->options, "period");
    return (SamplerSettings){.frequency_hz = value_get_number(outcome->options, "frequency"),
                             .event = value_get_text(outcome->options, "event"),
                             .period = isnan(period) ? 0 : (uint64_t)period};
}

static Profile *planned_profile(const Outcome *outcome, GError **error) {
    const Block *block = outcome->block;
    SamplerSettings settings = settings_of(outcome);
    const char *misplaced = settings.event ? "frequency" : "period";
    if (setting_get(block->fence->options, misplaced)) {
        fail_at(error, block_option_place(block, misplaced),
                "CPU time is sampled at a frequency, and an event with a period; %s",
                settings.event ? "give period instead" : "give an event, or frequency instead");
        return NULL;
    }
    /* Its row has checked the frequency, which may be a stand-in. */
    settings.frequency_hz = 1;
    Profile *profile = sampler_plan(&settings, error);
    if (!profile)
        error_locate(error, block_option_place(block, "event"));
    return profile;
}

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    (void)scope;
    if (!block_has_body(outcome->block))
        return fail(error, "this profile block is empty; give it a command");
    Profile *profile = planned_profile(outcome, error);
    if (!profile)
        return false;
    outcome->value = value_profile(profile);
    outcome->value->open = true;
    if (value_get(outcome->options, "annotate"))
        annotate_stand_in(outcome->value);
    g_autoptr(Readings) readings = readings_new();
    readings_add_exit(readings, &(Exit){0});
    static const char *const counts[] = {"samples", "lost", "cut"};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        readings_add(readings, counts[i], 0, UNIT_NONE);
    readings_stand_in(readings, outcome->value);
    return instruments_stand_in(outcome, error);
}

/* Gives DETAILS the field `use`, if that option asks for it. */
static bool run_watched(const Outcome *outcome, Process *process, int64_t deadline_ns, Exit *exit,
                        Value *details, GError **error) {
    UseSampler *use = option_is_true(outcome->options, "use") ? use_start() : NULL;
    if (use)
        use_begin_run(use, process_launcher(process));
    process_start(process);
    bool ended = process_wait(process, deadline_ns, exit, error);
    if (use) {
        use_end_run(use);
        value_set(details, "use", use_finish(use));
    }
    return ended;
}

static bool execute(const Outcome *outcome, Execution *execution, Result *result, GError **error) {
    g_autofree char *line = g_strstrip(g_strdup(outcome->block->fence->body));
    g_autoptr(Capture) capture = capture_new(CAPTURE_PIPE, error);
    g_autoptr(Process) process = capture ? execution_prepare(execution, line, capture, error) : NULL;
    if (!process)
        return false;
    g_auto(GStrv) annotated = option_words(outcome->options, "annotate");
    g_autoptr(Hotspots) hotspots = *annotated ? hotspots_new((const char **)annotated) : NULL;
    SamplerSettings settings = settings_of(outcome);
    settings.hotspots = hotspots;
    g_autoptr(Sampler) sampler = sampler_new(process, &settings, error);
    if (!sampler) {
        result->state = RESULT_SKIPPED;
        return false;
    }
    execution_begin_work(execution);
    Exit exit;
    bool ended = run_watched(outcome, process, execution->deadline_ns, &exit, result->details, error);
    result->output = capture_transcript(capture);
    if (!ended)
        return false;
    result->value = sampler_finish(sampler);
    result->value->profile->origin = g_intern_string(execution->origin);
    result->value->profile->seed = random_seed(execution->origin);
    g_autoptr(Readings) readings = readings_new();
    readings_add_exit(readings, &exit);
    readings_store(readings, result->value, execution->origin, "");
    if (value_get(result->details, "use"))
        value_set(result->value, "use", value_ref(value_get(result->details, "use")));
    if (hotspots)
        annotate_record(outcome, execution, hotspots, result);
    return exit_check(&exit, error);
}

static void add_method(Display *display, const Value *profile) {
    static const char *const parts[][3] = {
        {"", "samples", " samples"},          {" at ", "frequency", ""},
        {" with a period of ", "period", ""}, {"; ", "lost", " lost"},
        {", ", "cut", " with a cut stack"},   {". The command took ", "wall", ""},
        {": ", "user", " in user mode"},      {" and ", "system", " in the kernel"},
        {". Method: ", "method", "."}};
    g_autoptr(GString) note = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const Value *field = value_get(profile, parts[i][1]);
        g_autofree char *text = field ? format_value(field) : NULL;
        if (text)
            g_string_append_printf(note, "%s%s%s", parts[i][0], text, parts[i][2]);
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
    display_output(display, outcome);
    const Value *value = outcome_value(outcome, VALUE_PROFILE);
    if (!value)
        return true;
    if (profile_total(value->profile).weight > 0) {
        g_autofree char *caption =
            g_strdup_printf("%s by call stack. A frame's width is its share, and its callers lie below it.",
                            value->profile->event);
        display_add(display, EXHIBIT_FLAME, caption, NULL)->flame.profile = value->profile;
        g_autoptr(Table) functions = profile_functions(value->profile);
        display_table(display, "Functions by their own share (self), and with all that they call (total).",
                      value_table(profile_rows_with(functions, "self")), FUNCTIONS_SHOWN);
    }
    annotate_present(outcome, display);
    add_method(display, value);
    if (value_get(value, "period"))
        add_event_warnings(display, value);
    else
        add_time_warnings(display, value);
    return instruments_present(outcome, display, error);
}

const Kind kind_profile = {.name = "profile",
                           .summary = "samples the call stacks of a command",
                           .role = ROLE_EXECUTES,
                           .language = "sh",
                           .only_measures = true,
                           .options = {options, placement_options, instrument_options},
                           .compute = compute,
                           .execute = execute,
                           .present = present};
