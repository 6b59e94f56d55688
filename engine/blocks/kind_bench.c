/* {bench}: times commands in interleaved runs. */
#include "base/text.h"
#include "blocks/instrument.h"
#include "calc/arithmetic.h"
#include "measure/metrics.h"
#include "model/quantity.h"

#include <math.h>
#include <unistd.h>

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
    return lines && trials_stand_in(outcome, lines, columns, error);
}

typedef struct {
    GPtrArray *processes; /* by the index of the trial */
    Capture *capture;
    int64_t deadline_ns;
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

static bool read_output(Capture *capture, Value *record, GError **error) {
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        const GString *output = capture_stream(capture, stream);
        if (output && !metrics_read(output, record, error))
            return false;
    }
    return true;
}

static bool run_once(Trials *trials, Trial *trial, void *data, GError **error) {
    const Bench *bench = data;
    if (!prepare(bench, trial, error))
        return false;
    capture_reset(bench->capture);
    Exit exit;
    trials_begin_run(trials, trial);
    if (!run_to_end(bench, bench->processes->pdata[trial->index], &exit, error))
        return false;
    trials_end_run(trials, trial, &exit);
    g_autoptr(Value) record = exit_record(&exit);
    return read_output(bench->capture, record, error) && readings_add_record(trial->readings, record, error);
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
    Bench bench = {processes, capture, execution->deadline_ns};
    if (trials_run(trials, &(TrialMethod){run_once, &bench, .warmup = 1}, error))
        return true;
    result->output = capture_transcript(capture);
    return false;
}

/* Each time as a multiple of the least. */
static Column *relative_times(const Column *walls) {
    size_t fastest = 0;
    for (size_t row = 1; row < walls->length; row++)
        if (column_number(walls, row) < column_number(walls, fastest))
            fastest = row;
    g_autoptr(Value) least = column_get(walls, fastest);
    Column *relative = column_new(COLUMN_CELLS, UNIT_NONE);
    for (size_t row = 0; row < walls->length; row++) {
        g_autoptr(Value) wall = column_get(walls, row);
        column_add(relative, arithmetic_apply('/', wall, least, NULL) ?: value_number(NAN, UNIT_NONE));
    }
    return relative;
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    display_output(display, outcome);
    const Value *value = outcome_value(outcome, VALUE_TABLE);
    const Column *walls = value ? table_find(value->table, "wall", NULL) : NULL;
    if (!walls || !walls->length)
        return true;
    Table *shown = table_new();
    for (size_t i = 0; i < table_width(value->table); i++)
        if (table_set(shown, table_name(value->table, i), column_ref(table_column(value->table, i))) ==
                walls &&
            walls->length > 1)
            table_set(shown, "relative", relative_times(walls));
    g_autoptr(Value) first = column_get(walls, 0);
    guint runs = first->type == VALUE_QUANTITY && first->quantity.runs ? first->quantity.runs->len : 1;
    g_autofree char *caption =
        runs < FEWEST_RUNS_FOR_INTERVAL
            ? g_strdup_printf("Medians of %u run%s, too few for an interval.", runs, text_plural(runs))
            : g_strdup_printf("Medians of %u %sruns, with 95%% intervals.", runs,
                              walls->length > 1 ? "interleaved " : "");
    display_table(display, caption, value_table(shown), SIZE_MAX);
    return display_chart(display, "Wall-clock time of each command.", &(Chart){.table = value->table},
                         error) &&
           instruments_present(outcome, display, error);
}

const Kind kind_bench = {.name = "bench",
                         .summary = "times \"label: command\" lines in interleaved runs",
                         .role = ROLE_EXECUTES,
                         .language = "sh",
                         .options = {options, trial_options, placement_options, instrument_options},
                         .compute = compute,
                         .execute = execute,
                         .present = present};
