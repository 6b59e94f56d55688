/* {bench}: times commands in interleaved runs. */
#include "base/text.h"
#include "blocks/bench_warnings.h"
#include "blocks/instrument.h"
#include "blocks/output_format.h"
#include "blocks/trials_view.h"

static const Option options[] = {
    {"prepare", OPTION_TEXT, .summary = "a command that runs before each run, and is not timed"},
    {"events", OPTION_WORDS,
     "what to count, by perf's names; by default cycles and instructions, if possible", .unswept = true},
    {0},
};

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    (void)scope;
    g_autoptr(Readings) readings = readings_new();
    readings_add_exit(readings, &(Exit){0});
    g_autoptr(Value) columns = value_record();
    readings_stand_in(readings, columns);
    g_autoptr(GArray) lines = labelled_parse(outcome->block, columns, error);
    return lines && output_format_check(outcome, error) && trials_stand_in(outcome, lines, columns, error);
}

typedef struct {
    GPtrArray *processes; /* by the index of the trial */
    Capture *capture;
    int64_t deadline_ns;
    bool reports; /* some command printed values of its own */
} Bench;

static bool run_to_end(const Bench *bench, Process *process, Exit *exit, GError **error) {
    process_start(process);
    return process_wait(process, bench->deadline_ns, exit, error) && exit_check(exit, error);
}

static bool prepare(const Bench *bench, const Trial *trial, GError **error) {
    const char *line = value_get_text(trial->point->options, "prepare");
    if (!line)
        return true;
    capture_reset(bench->capture);
    g_autoptr(Process) process = placement_prepare(trial->placement, line, bench->capture, error);
    if (process && run_to_end(bench, process, &(Exit){0}, error))
        return true;
    g_prefix_error(error, "could not be prepared: the command ");
    return false;
}

static bool run_once(Trials *trials, Trial *trial, void *data, GError **error) {
    Bench *bench = data;
    if (!prepare(bench, trial, error))
        return false;
    capture_reset(bench->capture);
    Exit exit;
    trials_begin_run(trials, trial);
    if (!run_to_end(bench, bench->processes->pdata[trial->index], &exit, error))
        return false;
    trials_end_run(trials, trial);
    g_autoptr(Value) record = exit_record(&exit);
    size_t costs = value_field_count(record);
    if (!output_read_run(trial->point->options, bench->capture, record, error))
        return false;
    bench->reports |= value_field_count(record) > costs;
    return readings_add_record(trial->readings, record, error);
}

static bool execute(const Outcome *outcome, Execution *execution, Result *result, GError **error) {
    g_autoptr(GArray) lines = labelled_parse(outcome->block, NULL, error);
    g_autoptr(Capture) capture = lines ? capture_new(CAPTURE_PIPE, error) : NULL;
    g_autoptr(Trials) trials = capture ? trials_new(outcome, lines, execution, result, error) : NULL;
    if (!trials)
        return false;
    g_autoptr(GPtrArray) processes = g_ptr_array_new_with_free_func((GDestroyNotify)process_free);
    for (size_t i = 0; i < trials_count(trials); i++) {
        Trial *trial = trials_at(trials, i);
        Process *process = placement_prepare(trial->placement, trial->line->text, capture, error);
        if (!process)
            return false;
        g_ptr_array_add(processes, process);
        trials_attach(trials, trial, process_launcher(process));
    }
    Bench bench = {processes, capture, .deadline_ns = execution->deadline_ns};
    if (!trials_run(trials, &(TrialMethod){run_once, &bench, .warmup = 1}, error)) {
        result->output = capture_transcript(capture);
        return false;
    }
    if (bench.reports)
        value_set_flag(result->details, "reports");
    return true;
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    static const char *const quiet[] = {"user",     "system",      "faults", "major_faults",
                                        "switches", "preemptions", NULL};
    display_output(display, outcome);
    bool shown = trials_present(outcome, &(TrialsView){"wall", "Wall-clock time of each command.", quiet},
                                display, error);
    bench_add_warnings(outcome, display);
    return shown;
}

const Kind kind_bench = {.name = "bench",
                         .summary = "times \"label: command\" lines in interleaved runs",
                         .role = ROLE_EXECUTES,
                         .language = "sh",
                         .only_measures = true,
                         .options = {options, trial_options, placement_options, placement_run_options,
                                     output_format_options, instrument_options},
                         .compute = compute,
                         .execute = execute,
                         .present = present};
