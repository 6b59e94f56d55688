/* {sh} and {bash}: commands in the one bash that lasts. A block that is repeated, placed or watched runs
 * apart instead, as trials, with a new bash for each run. */
#include "base/text.h"
#include "blocks/instrument.h"
#include "blocks/output_format.h"
#include "blocks/reading.h"
#include "blocks/trials_view.h"
#include "os/task.h"

#include <unistd.h>

static bool gives_table(const Outcome *outcome) {
    return value_get(outcome->options, "sweep") || value_get(outcome->options, "runs");
}

static bool uses_any(const Outcome *outcome, const Option *group) {
    for (; group->name; group++)
        if (group->type == OPTION_TRUTH ? option_is_true(outcome->options, group->name)
                                        : value_get(outcome->options, group->name) != NULL)
            return true;
    return false;
}

static bool runs_apart(const Outcome *outcome) {
    return uses_any(outcome, trial_options) || uses_any(outcome, placement_options) ||
           uses_any(outcome, placement_run_options) || uses_any(outcome, instrument_options);
}

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    (void)scope;
    if (!output_format_check(outcome, error))
        return false;
    g_autoptr(Value) fields = value_record();
    value_set(fields, "stdout", value_unavailable(CAUSE_PENDING, "it has not run yet"));
    value_set(fields, "wall", value_pending(UNIT_SECONDS));
    if (gives_table(outcome))
        return trials_stand_in(outcome, NULL, fields, error);
    if (value_get(outcome->options, "format"))
        return true;
    value_set(fields, "status", value_pending(UNIT_NONE));
    fields->open = runs_apart(outcome);
    outcome->value = value_ref(fields);
    return instruments_stand_in(outcome, error);
}

/* Without its last newlines, as $(...) gives it. */
static Value *stdout_value(Capture *capture) {
    enum { LONGEST = 1 << 20 };
    const GString *bytes = capture_stream(capture, STDOUT_FILENO);
    if (!bytes || bytes->len > LONGEST)
        return value_unavailable(CAUSE_UNMEASURED, "the block printed more than 1 MiB; send it to a file");
    size_t length = bytes->len;
    while (length && (bytes->str[length - 1] == '\n' || bytes->str[length - 1] == '\r'))
        length--;
    g_autofree char *text = text_from_terminal(bytes->str, length);
    return value_text(text);
}

typedef struct {
    const Outcome *outcome;
    Execution *execution;
    Result *result;
    Value *value;       /* of a block that runs once */
    GPtrArray *printed; /* by each trial, in its last run */
} Script;

static Value *plain_value(const ScriptEnd *end, const char *origin) {
    Value *value = value_record();
    value_set(value, "stdout", stdout_value(end->capture));
    value_set(value, "status",
              end->status >= 0
                  ? value_number(end->status, UNIT_NONE)
                  : value_unavailable_in(UNIT_NONE, CAUSE_UNMEASURED, "it was stopped before its end"));
    g_autoptr(Readings) readings = readings_new();
    readings_add(readings, "wall", end->wall_s, UNIT_SECONDS);
    readings_store(readings, value, origin, "");
    return value;
}

static bool run_body(const Script *script, Shell *shell, ScriptEnd *end, GError **error) {
    bool succeeded =
        shell_run(shell, script->outcome->block->fence->body, script->execution->deadline_ns, end, error);
    script->result->line = end->line;
    g_free(script->result->output);
    script->result->output = end->capture ? capture_transcript(end->capture) : NULL;
    /* A companion may well be an endless loop, and what it printed until then is its result. */
    if (succeeded || !task_is_stopped() || gives_table(script->outcome))
        return succeeded;
    g_clear_error(error);
    return true;
}

/* Sets the value of a block that runs once, as far as it has one. */
static bool take_value(Script *script, const ScriptEnd *end, bool succeeded, GError **error) {
    const Outcome *outcome = script->outcome;
    g_clear_pointer(&script->value, value_unref);
    if (succeeded && value_get(outcome->options, "format")) {
        script->value = output_format_read(outcome->options, end->capture, script->result->details, error);
        return script->value != NULL;
    }
    /* Without a name, nothing can ask for its value. */
    if ((succeeded || end->status >= 0) && (outcome->block->name || runs_apart(outcome)))
        script->value = plain_value(end, script->execution->origin);
    return succeeded;
}

static bool take_row(Script *script, Trial *trial, const ScriptEnd *end, GError **error) {
    g_autoptr(Value) record = value_record();
    value_set(record, "wall", value_number(end->wall_s, UNIT_SECONDS));
    if (!value_get(trial->point->options, "format"))
        value_set(record, "stdout", stdout_value(end->capture));
    g_free(script->printed->pdata[trial->index]);
    script->printed->pdata[trial->index] = g_strdup(script->result->output);
    return output_read_run(trial->point->options, end->capture, record, error) &&
           readings_add_record(trial->readings, record, error);
}

static bool run_once(Trials *trials, Trial *trial, void *data, GError **error) {
    Script *script = data;
    Command model = placement_command(trial->placement);
    g_autoptr(Shell) shell = shell_new_like(&model);
    ScriptEnd end;
    /* Starts bash too, so that this is not part of the time. */
    if (!shell_run(shell, shell_definitions(script->execution->shell), script->execution->deadline_ns, &end,
                   error))
        return false;
    trials_attach(trials, trial, shell_launcher(shell));
    trials_begin_run(trials, trial);
    bool succeeded = run_body(script, shell, &end, error);
    if (succeeded)
        trials_end_run(trials, trial);
    if (!gives_table(script->outcome))
        return take_value(script, &end, succeeded, error);
    return succeeded && take_row(script, trial, &end, error);
}

static char *joined_output(const Script *script, const Trials *trials) {
    GString *output = g_string_new(NULL);
    for (size_t i = 0; i < trials_count(trials); i++) {
        const char *title = trials_at(trials, i)->title;
        const char *printed = script->printed->pdata[i];
        if (*printed && *title)
            g_string_append_printf(output, "# %s\n", title);
        g_string_append_printf(output, "%s%s", printed,
                               !*printed || g_str_has_suffix(printed, "\n") ? "" : "\n");
    }
    return g_string_free(output, FALSE);
}

static bool execute_apart(Script *script, GError **error) {
    Result *result = script->result;
    g_autoptr(Trials) trials = trials_new(script->outcome, NULL, script->execution, result, error);
    if (!trials)
        return false;
    g_autoptr(GPtrArray) printed = script->printed = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(printed, (int)trials_count(trials));
    if (!trials_run(trials, &(TrialMethod){run_once, script, .runs = 1}, error))
        return false;
    if (gives_table(script->outcome)) {
        g_free(result->output);
        result->output = joined_output(script, trials);
        return true;
    }
    /* Of the table, only what the instruments added is wanted. */
    g_autoptr(Value) table = g_steal_pointer(&result->value);
    g_autoptr(Value) row = table_row(table->table, 0);
    value_set_all(script->value, row);
    value_set_all(script->value, table);
    return true;
}

static bool execute_in_place(Script *script, GError **error) {
    ScriptEnd end;
    execution_begin_work(script->execution);
    bool succeeded = run_body(script, script->execution->shell, &end, error);
    return take_value(script, &end, succeeded, error);
}

static bool execute(const Outcome *outcome, Execution *execution, Result *result, GError **error) {
    Script script = {outcome, execution, .result = result};
    bool succeeded = (runs_apart(outcome) ? execute_apart : execute_in_place)(&script, error);
    if (script.value)
        result->value = script.value;
    return succeeded;
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    bool was_read = outcome->state == OUTCOME_DONE && value_get(outcome->options, "format");
    if (!was_read)
        display_output(display, outcome);
    if (gives_table(outcome))
        return trials_present(outcome, &(TrialsView){"wall", .quiet = (const char *[]){NULL}}, display,
                              error);
    if (was_read && !display_reading(display, outcome->value, outcome->result->details, error))
        return false;
    return outcome->state != OUTCOME_DONE || instruments_present(outcome, display, error);
}

const Kind kind_sh = {.name = "sh",
                      .alias = "bash",
                      .summary = "runs commands in one bash that lasts",
                      .role = ROLE_EXECUTES,
                      .language = "sh",
                      .changes_shell = true,
                      .options = {trial_options, placement_options, placement_run_options,
                                  output_format_options, instrument_options},
                      .compute = compute,
                      .execute = execute,
                      .present = present};
