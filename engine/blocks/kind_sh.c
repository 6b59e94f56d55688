/* {sh} and {bash}: commands in the one bash that lasts. */
#include "base/text.h"
#include "blocks/display.h"
#include "blocks/execution.h"
#include "measure/readings.h"

#include <unistd.h>

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    (void)scope, (void)error;
    outcome->value = value_record();
    value_set(outcome->value, "stdout", value_unavailable(CAUSE_PENDING, "it has not run yet"));
    value_set(outcome->value, "status", value_pending(UNIT_NONE));
    value_set(outcome->value, "wall", value_pending(UNIT_SECONDS));
    return true;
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

static bool execute(const Outcome *outcome, Execution *execution, Result *result, GError **error) {
    ScriptEnd end;
    bool succeeded =
        shell_run(execution->shell, outcome->block->fence->body, execution->deadline_ns, &end, error);
    result->line = end.line;
    result->output = end.capture ? capture_transcript(end.capture) : NULL;
    /* Without a name, nothing can ask for its value. */
    if (end.status >= 0 && outcome->block->name) {
        result->value = value_record();
        value_set(result->value, "stdout", stdout_value(end.capture));
        value_set(result->value, "status", value_number(end.status, UNIT_NONE));
        g_autoptr(Readings) readings = readings_new();
        readings_add(readings, "wall", end.wall_s, UNIT_SECONDS);
        readings_store(readings, result->value, execution->origin, "");
    }
    return succeeded;
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    (void)error;
    display_output(display, outcome);
    return true;
}

const Kind kind_sh = {.name = "sh",
                      .alias = "bash",
                      .summary = "runs commands in one bash that lasts",
                      .role = ROLE_EXECUTES,
                      .language = "sh",
                      .changes_shell = true,
                      .compute = compute,
                      .execute = execute,
                      .present = present};
