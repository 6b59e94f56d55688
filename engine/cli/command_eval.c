#include "calc/expression.h"
#include "cli/flags.h"
#include "cli/job.h"
#include "cli/subcommand.h"
#include "model/export.h"
#include "model/profile_table.h"

#include <stdio.h>
#include <string.h>

static gboolean as_csv;

static const GOptionEntry own_flags[] = {
    {"csv", 0, 0, G_OPTION_ARG_NONE, &as_csv, "Print a table or a profile as CSV", NULL},
    {0},
};

/* Whether VALUE is missing because a block is stale or failed, not because this machine cannot measure it.
 * An unavailable value hands its reason on to all that is computed from it. */
static bool rests_on_problem(const Value *value, const Evaluation *evaluation) {
    for (size_t i = 0; value->type == VALUE_UNAVAILABLE && i < evaluation->outcomes->len; i++) {
        const Outcome *outcome = evaluation->outcomes->pdata[i];
        bool troubled = outcome->state == OUTCOME_STALE || outcome->state == OUTCOME_FAILED ||
                        outcome->state == OUTCOME_NOT_RUN;
        if (troubled && outcome->value->type == VALUE_UNAVAILABLE &&
            strstr(value->unavailable.reason, outcome->value->unavailable.reason))
            return true;
    }
    return false;
}

static char *csv_of(const Value *value, GError **error) {
    if (value->type == VALUE_UNAVAILABLE)
        return g_strdup("");
    if (value->type == VALUE_TABLE)
        return export_csv(value->table);
    if (value->type != VALUE_PROFILE) {
        fail(error, "--csv needs a table or a profile, and this is %s", value_description(value));
        return NULL;
    }
    g_autoptr(Table) functions = profile_functions(value->profile);
    return export_csv(functions);
}

static Status perform(char **operands) {
    g_autoptr(Mistakes) mistakes = mistakes_new();
    g_autoptr(Job) job = job_load(operands[0], JOB_READ, mistakes);
    if (!job)
        return say_mistakes(mistakes, STATUS_INVALID);
    job_evaluate(job);
    g_autoptr(GError) error = NULL;
    g_autofree char *expression = g_utf8_make_valid(operands[1], -1);
    g_autoptr(Value) value =
        expression_value(expression, (Place){"expression", 1, 1}, job->evaluation->teachers_scope, &error);
    g_autofree char *text = !value ? NULL : as_csv ? csv_of(value, &error) : export_json(value);
    if (!text)
        return say_error(error, STATUS_INVALID);
    fputs(text, stdout);
    if (value->type == VALUE_UNAVAILABLE)
        say("unavailable: %s", value->unavailable.reason);
    return rests_on_problem(value, job->evaluation) ? STATUS_PROBLEM : STATUS_WELL;
}

const Subcommand command_eval = {.name = "eval",
                                 .operands = "NOTEBOOK EXPRESSION",
                                 .fewest = 2,
                                 .most = 2,
                                 .summary = "Print a value from the newest record, as JSON",
                                 .flags = {own_flags, store_flags, record_flags, notebook_flags},
                                 .perform = perform};
