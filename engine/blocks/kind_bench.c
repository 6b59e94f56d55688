/* {bench}: times commands in interleaved runs. */
#include "base/text.h"
#include "blocks/display.h"
#include "blocks/execution.h"
#include "blocks/labelled.h"
#include "calc/arithmetic.h"
#include "measure/readings.h"
#include "measure/rounds.h"
#include "model/quantity.h"

#include <math.h>

static const Option options[] = {
    {"runs", OPTION_COUNT, "how often each command is timed; by default, as fits a time budget", .least = 1,
     .most = 1e6},
    {"warmup", OPTION_COUNT, "runs of each command that come first and do not count", "1", .most = 1e6},
    {0},
};

static Value *stand_in_row(void) {
    Value *row = value_record();
    value_set(row, TABLE_LABEL, value_text(""));
    g_autoptr(Readings) readings = readings_new();
    readings_add_exit(readings, &(Exit){0});
    readings_stand_in(readings, row);
    return row;
}

static const Labelled *command_at(const GArray *commands, size_t index) {
    return &g_array_index(commands, Labelled, index);
}

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    (void)scope;
    g_autoptr(Value) row = stand_in_row();
    g_autoptr(GArray) commands = labelled_parse(outcome->block, row, error);
    if (!commands)
        return false;
    outcome->value = value_table(table_new());
    for (size_t i = 0; i < commands->len; i++) {
        value_set(row, TABLE_LABEL, value_text(command_at(commands, i)->label));
        table_add_row(outcome->value->table, row);
    }
    return true;
}

typedef struct {
    const GArray *commands;
    GPtrArray *processes, *readings;
    Capture *capture;
    int64_t deadline_ns;
    Result *result;
} Bench;

static bool run_once(size_t index, bool counts, void *data, GError **error) {
    Bench *bench = data;
    capture_reset(bench->capture);
    process_start(bench->processes->pdata[index]);
    Exit exit;
    if (!process_wait(bench->processes->pdata[index], bench->deadline_ns, &exit, error) ||
        !exit_check(&exit, error)) {
        g_prefix_error(error, "stopped, because \"%s\" ", command_at(bench->commands, index)->label);
        bench->result->line = command_at(bench->commands, index)->line;
        bench->result->output = capture_transcript(bench->capture);
        return false;
    }
    if (counts)
        readings_add_exit(bench->readings->pdata[index], &exit);
    return true;
}

static bool execute(const Outcome *outcome, Execution *execution, Result *result, GError **error) {
    g_autoptr(GArray) commands = labelled_parse(outcome->block, NULL, error);
    g_autoptr(Capture) capture = commands ? capture_new(CAPTURE_PIPE, error) : NULL;
    if (!capture)
        return false;
    g_autoptr(GPtrArray) processes = g_ptr_array_new_with_free_func((GDestroyNotify)process_free);
    g_autoptr(GPtrArray) readings = g_ptr_array_new_with_free_func((GDestroyNotify)readings_free);
    for (size_t i = 0; i < commands->len; i++) {
        Process *process = execution_prepare(execution, command_at(commands, i)->text, capture, error);
        if (!process)
            return false;
        g_ptr_array_add(processes, process);
        g_ptr_array_add(readings, readings_new());
    }
    Bench bench = {commands, processes, readings, capture, execution->deadline_ns, result};
    Rounds rounds = {.trials = commands->len,
                     .warmup = value_get_number(outcome->options, "warmup"),
                     .runs = fmax(0, value_get_number(outcome->options, "runs")),
                     .run = run_once,
                     .data = &bench,
                     .advance = execution->advance};
    if (!rounds_run(&rounds, error))
        return false;
    result->value = value_table(table_new());
    for (size_t i = 0; i < commands->len; i++) {
        g_autoptr(Value) row = value_record();
        value_set(row, TABLE_LABEL, value_text(command_at(commands, i)->label));
        readings_store(readings->pdata[i], row, execution->origin, command_at(commands, i)->label);
        table_add_row(result->value->table, row);
    }
    return true;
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
    return display_chart(display, "Wall-clock time of each command.", &(Chart){.table = value->table}, error);
}

const Kind kind_bench = {.name = "bench",
                         .summary = "times \"label: command\" lines in interleaved runs",
                         .role = ROLE_EXECUTES,
                         .language = "sh",
                         .options = {options},
                         .compute = compute,
                         .execute = execute,
                         .present = present};
