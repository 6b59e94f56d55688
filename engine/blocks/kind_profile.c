/* {profile}: samples a command's call stacks. */
#include "blocks/instrument.h"
#include "blocks/placement.h"
#include "blocks/profile_annotate.h"
#include "blocks/profile_target.h"
#include "blocks/profile_view.h"
#include "measure/readings.h"
#include "measure/use.h"
#include "model/profile.h"
#include "model/random.h"
#include "os/command_line.h"
#include "profile/mode.h"

#include <math.h>

/* In the order of Unwinding. */
static const char *const unwindings[] = {"dwarf", "fp", "none", NULL};

static const Option options[] = {
    {"mode", OPTION_CHOICE, "what is measured", "cpu", .choices = profile_mode_names},
    {"frequency", OPTION_QUANTITY, "how often each thread is sampled", "999/s", .unit = {.time = -1},
     .least = 1, .most = 20000},
    {"event", OPTION_TEXT,
     .summary = "an event to sample instead of CPU time, such as cache-misses or page-faults"},
    {"period", OPTION_COUNT, "how many such events lie between two samples", .least = 1, .most = 1e12},
    {"unwind", OPTION_CHOICE, "how callers are found", "dwarf", .choices = unwindings},
    {"kernel", OPTION_TRUTH, "whether CPU time in the kernel counts, where that is permitted",
     .fallback = "true"},
    {"annotate", OPTION_WORDS, .summary = "functions to show by line and by instruction"},
    {0},
};

static Unwinding unwinding_of(const Outcome *outcome) {
    for (Unwinding unwinding = 0; unwindings[unwinding]; unwinding++)
        if (g_strcmp0(unwindings[unwinding], value_get_text(outcome->options, "unwind")) == 0)
            return unwinding;
    return UNWIND_DWARF;
}

static SamplerSettings settings_of(const Outcome *outcome) {
    double period = value_get_number(outcome->options, "period");
    return (SamplerSettings){.frequency_hz = value_get_number(outcome->options, "frequency"),
                             .event = value_get_text(outcome->options, "event"),
                             .unwinding = unwinding_of(outcome),
                             .user_only = !option_is_true(outcome->options, "kernel"),
                             .period = isnan(period) ? 0 : (uint64_t)period};
}

static const ProfileMode *mode_of(const Outcome *outcome, GError **error) {
    return profile_mode_find(value_get_text(outcome->options, "mode") ?: profile_mode_names[0], error);
}

static bool check_options(const Block *block, const ProfileMode *mode, bool has_event, GError **error) {
    static const char *const of_some_modes[] = {"frequency", "event", "period", "annotate", "unwind",
                                                "kernel",    "pid",   "of",     "system"};
    for (size_t i = 0; i < G_N_ELEMENTS(of_some_modes); i++) {
        const char *name = of_some_modes[i];
        if (setting_get(block->fence->options, name) && !profile_mode_takes(mode, name))
            return fail_at(error, block_option_place(block, name), "mode=%s has no use for %s; leave it out",
                           mode->name, name);
    }
    const char *misplaced = has_event ? "frequency" : "period";
    return !setting_get(block->fence->options, misplaced) ||
           fail_at(error, block_option_place(block, misplaced),
                   "CPU time is sampled at a frequency, and an event with a period; %s",
                   has_event ? "give period instead" : "give an event, or frequency instead");
}

static Value *planned_profile(const Outcome *outcome, GError **error) {
    const ProfileMode *mode = mode_of(outcome, error);
    SamplerSettings settings = settings_of(outcome);
    if (!mode || !check_options(outcome->block, mode, settings.event, error))
        return NULL;
    /* Its row has checked the frequency, which may be a stand-in. */
    settings.frequency_hz = 1;
    Value *profile = mode->plan(&settings, error);
    if (!profile)
        error_locate(error, block_option_place(outcome->block, "event"));
    return profile;
}

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    if (!profile_target_check(outcome, scope, error))
        return false;
    outcome->value = planned_profile(outcome, error);
    if (!outcome->value)
        return false;
    outcome->value->open = true;
    if (value_get(outcome->options, "annotate"))
        profile_annotate_stand_in(outcome->value);
    g_autoptr(Readings) readings = readings_new();
    readings_add_exit(readings, &(Exit){0});
    readings_stand_in(readings, outcome->value);
    return instruments_stand_in(outcome, error);
}

/* What goes on around the command: its companions, and the `use` option. */
typedef struct {
    const Outcome *outcome;
    const Execution *execution;
    Value *details;
    UseSampler *use;
} Surroundings;

static void before_start(Process *process, void *data) {
    Surroundings *around = data;
    execution_begin_work(around->execution);
    if (option_is_true(around->outcome->options, "use")) {
        around->use = use_start();
        use_begin_run(around->use, process_launcher(process));
    }
}

static void after_end(void *data) {
    Surroundings *around = data;
    if (around->use) {
        use_end_run(around->use);
        value_set(around->details, "use", use_finish(around->use));
    }
}

/* The kernel tells what a command used only when it ends. */
static void store_costs(Value *profile, const ProfileEnd *end, bool has_command, const char *origin) {
    const char *reason = has_command ? "it was stopped before its end" : "this profile ran no command";
    g_autoptr(Readings) readings = readings_new();
    readings_add_exit(readings, &end->exit);
    readings_store(readings, profile, origin, "");
    g_autoptr(Value) costs = exit_record(&end->exit);
    for (size_t i = 0; (end->stopped || !has_command) && i < value_field_count(costs); i++) {
        const char *name = value_field(costs, i)->name;
        const Value *cost = value_field(costs, i)->value;
        if (cost->type == VALUE_QUANTITY && !g_str_equal(name, "wall"))
            value_set(profile, name, value_unavailable_in(cost->quantity.unit, CAUSE_UNMEASURED, reason));
    }
}

static void mark_origin(Profile *profile, const char *origin) {
    profile->origin = g_intern_string(origin);
    profile->seed = random_seed(origin);
}

static bool execute(const Outcome *outcome, Execution *execution, Result *result, GError **error) {
    g_autoptr(Placement) placement = placement_new(execution, execution->point, error);
    if (!placement)
        result->state = RESULT_SKIPPED;
    g_autoptr(Capture) capture = placement ? capture_new(CAPTURE_PIPE, error) : NULL;
    if (!capture)
        return false;
    Surroundings around = {outcome, execution, .details = result->details};
    ProfileJob job = {.mode = mode_of(outcome, NULL),
                      .settings = settings_of(outcome),
                      .command = placement_command(placement),
                      .duration_s = profile_target_duration_s(outcome),
                      .deadline_ns = execution->deadline_ns,
                      .before_start = before_start,
                      .after_end = after_end,
                      .data = &around};
    if (!profile_target_find(outcome, execution, &job.settings.target, error))
        return false;
    g_autofree char *line = g_strstrip(g_strdup(outcome->block->fence->body));
    g_auto(GStrv) argv = block_has_body(outcome->block)
                             ? command_line_argv(line, job.command.environment, job.command.folder)
                             : NULL;
    job.command.argv = (const char **)argv;
    job.command.capture = capture;
    g_auto(GStrv) annotated = option_words(outcome->options, "annotate");
    g_autoptr(Hotspots) hotspots = *annotated ? hotspots_new((const char **)annotated) : NULL;
    job.settings.hotspots = hotspots;

    if (!placement_begin_run(placement, error))
        return false;
    ProfileEnd end;
    result->value = profile_command(&job, &end, error);
    result->output = capture_transcript(capture);
    if (end.refused)
        result->state = RESULT_SKIPPED;
    if (!placement_end_run(placement, true, error) || !result->value)
        return false;
    g_autoptr(Value) row = value_record();
    placement_store_traffic(placement, row, result->value, result->details);
    mark_origin(result->value->profile, execution->origin);
    store_costs(result->value, &end, job.command.argv, execution->origin);
    if (value_get(result->details, "use"))
        value_set(result->value, "use", value_ref(value_get(result->details, "use")));
    if (hotspots)
        profile_annotate_record(outcome, execution, hotspots, result);
    return exit_check(&end.exit, error);
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    display_output(display, outcome);
    const Value *value = outcome_value(outcome, VALUE_PROFILE);
    return !value || (profile_view_present(outcome, value, display, error) &&
                      instruments_present(outcome, display, error));
}

const Kind kind_profile = {.name = "profile",
                           .summary = "samples the call stacks of a command",
                           .role = ROLE_EXECUTES,
                           .language = "sh",
                           .only_measures = true,
                           .options = {options, profile_target_options, placement_options,
                                       placement_run_options, instrument_options},
                           .compute = compute,
                           .execute = execute,
                           .present = present};
