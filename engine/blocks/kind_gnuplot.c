/* {gnuplot}: an author's own script. A script can run commands, so it executes, and its figure is recorded.
 */
#include "blocks/display.h"
#include "blocks/execution.h"
#include "draw/gnuplot.h"

#include <stdlib.h>
#include <string.h>

/* The tables that SCRIPT names as $NAME. */
static char *datablocks(const char *script, const Scope *scope) {
    GString *blocks = g_string_new(NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (const char *at = script; (at = strchr(at, '$')); at++) {
        g_autofree char *name =
            g_strndup(at + 1, strspn(at + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"));
        const Value *value = scope_get(scope, name);
        if (value && value->type == VALUE_TABLE && g_hash_table_add(seen, (char *)g_intern_string(name)))
            chart_append_datablock(blocks, name, value->table);
    }
    return g_string_free(blocks, FALSE);
}

static char *rests_on(const Outcome *outcome, const Scope *scope) {
    return datablocks(outcome->block->fence->body, scope);
}

/* A record keeps a line of the body, not a place in the file, which an edit of the prose above would move. */
static void move_place_to_result(GError *error, Result *result) {
    char *rest;
    if (!g_error_matches(error, PERFNOTE_ERROR, ERROR_LOCATED))
        return;
    result->line = (int)strtol(error->message + strlen(":"), &rest, 10);
    const char *what = strchr(rest, ' ') + 1;
    memmove(error->message, what, strlen(what) + 1);
    error->code = ERROR_PLAIN;
}

static bool execute(const Outcome *outcome, Execution *execution, Result *result, GError **error) {
    const Fence *fence = outcome->block->fence;
    Command context = shell_command(execution->shell);
    g_autofree char *prelude = datablocks(fence->body, execution->scope);
    GnuplotScript script = {fence->body,           prelude, {"", 1, 1}, context.folder, context.environment,
                            execution->deadline_ns};
    g_autofree char *svg = gnuplot_run(execution->gnuplot, &script, error);
    if (!svg) {
        move_place_to_result(*error, result);
        return false;
    }
    result->output = gnuplot_transcript(execution->gnuplot);
    value_set(result->details, "svg", value_text(svg));
    return true;
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    (void)error;
    display_output(display, outcome);
    const char *svg = outcome->result ? value_get_text(outcome->result->details, "svg") : NULL;
    if (svg)
        display_add(display, EXHIBIT_SVG, NULL, svg);
    return true;
}

const Kind kind_gnuplot = {.name = "gnuplot",
                           .summary = "runs a gnuplot script, in which $NAME is the table NAME",
                           .role = ROLE_EXECUTES,
                           .language = "gnuplot",
                           .rests_on = rests_on,
                           .execute = execute,
                           .present = present};
