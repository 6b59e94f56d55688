#include "run/run.h"

#include "blocks/company.h"
#include "blocks/front_matter.h"
#include "blocks/kind_service.h"
#include "blocks/named_values.h"
#include "blocks/needs.h"
#include "blocks/skip.h"
#include "model/format.h"
#include "model/value_json.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/git.h"
#include "os/machine.h"
#include "os/path.h"
#include "run/keeping.h"
#include "run/perform.h"
#include "run/setup.h"

#include <string.h>

typedef struct {
    const RunRequest *request;
    Execution execution;
    Record *record;
    Mask *mask;
    GitQuery *git;         /* NULL once it is answered */
    GPtrArray *unfinished; /* the outcomes above that executed and are not done, or may yet fail */
    GHashTable *ready;     /* from a block to its result, if it executed with one above it */
    size_t looked_at;      /* how many outcomes were considered for that list */
    size_t resting_below;  /* how many of the blocks still to come rest on values */
} Run;

/* A block that outlasts its turn may have failed since its outcome was settled. */
static OutcomeState state_now(const Outcome *outcome) {
    return outcome->state == OUTCOME_DONE && outcome->result ? (OutcomeState)outcome->result->state
                                                             : outcome->state;
}

static bool is_unfinished(const Outcome *outcome) {
    bool excused = state_now(outcome) == OUTCOME_FAILED && option_is_true(outcome->options, "error");
    return state_now(outcome) != OUTCOME_DONE && !excused;
}

/* A block depends on those that it names, and on every shell block that failed above it, since what that one
 * left undone could be anything. Gives the first that did not finish. */
static const Outcome *unmet_dependency(Run *run, const Evaluation *evaluation, const Block *block) {
    for (; run->looked_at < evaluation->outcomes->len; run->looked_at++) {
        Outcome *above = evaluation->outcomes->pdata[run->looked_at];
        if (above->fingerprint && (is_unfinished(above) || above->block->kind->outlasts))
            g_ptr_array_add(run->unfinished, above);
    }
    for (size_t i = 0; i < run->unfinished->len; i++) {
        const Outcome *above = run->unfinished->pdata[i];
        bool changed_shell = above->block->kind->changes_shell && above->state != OUTCOME_SKIPPED;
        bool spared = above->state == OUTCOME_SKIPPED && block->kind->does_without &&
                      block->kind->does_without(block, above->block);
        if (is_unfinished(above) && !spared && (changed_shell || block_uses(block, above->block)))
            return above;
    }
    return NULL;
}

/* If not, sets the result's state and fails with the reason. */
static bool may_execute(Run *run, const Evaluation *evaluation, const Outcome *outcome, Result *result,
                        GError **error) {
    const Outcome *unmet = unmet_dependency(run, evaluation, outcome->block);
    result->state = unmet && unmet->state == OUTCOME_SKIPPED ? RESULT_SKIPPED : RESULT_NOT_RUN;
    if (loop_interrupted())
        return fail(error, "the run was interrupted");
    if (unmet) {
        g_autofree char *title = block_title(unmet->block);
        if (unmet->state == OUTCOME_SKIPPED)
            return fail(error, "it needs %s, which was skipped: %.400s", title, skip_cause(unmet->message));
        return fail(error, "it depends on %s above, which %s", title,
                    state_now(unmet) == OUTCOME_FAILED ? "failed" : "was not run");
    }
    result->state = RESULT_SKIPPED;
    g_auto(GStrv) listed = option_words(outcome->options, "needs");
    g_autofree char *all = g_strjoinv(" ", listed);
    g_auto(GStrv) needs = g_strsplit(all, " ", -1);
    for (char **need = needs; *need; need++) {
        Command context = shell_command(run->execution.shell);
        if (**need && !need_is_met(*need, &context, error))
            return false;
    }
    result->state = RESULT_DONE;
    return true;
}

static void add_inputs(Run *run, const Value *options, const char *option, Result *result) {
    g_auto(GStrv) files = option_words(options, option);
    for (char **file = files; *file; file++)
        execution_add_input(&run->execution, result, *file);
}

/* A block may set a secret that the engine's own environment lacks. */
static void learn_secrets(Run *run) {
    g_auto(GStrv) names = option_words(run->request->plan->front, "secrets");
    for (char **name = names; *name; name++) {
        const char *secret = shell_variable(run->execution.shell, *name);
        if (secret)
            mask_add(run->mask, *name, secret);
    }
}

/* A kind that rests on values must see them as the record will hold them, or else it would be stale as soon
 * as it was stored. Copying a table is dear, so it is done only above a block of such a kind. */
static void mask_table(Run *run, Result *result) {
    if (!run->resting_below || !result->value || result->value->type != VALUE_TABLE)
        return;
    g_autoptr(Archive) files = archive_new();
    g_autoptr(json_t) json = value_to_json(result->value, files, run->mask);
    value_unref(result->value);
    result->value = value_from_json(json, files, NULL);
}

/* The result's state is RESULT_DONE if nothing stands in the way. */
static Performance *performance_new(Run *run, const Evaluation *evaluation, const Outcome *outcome) {
    const Block *block = outcome->block;
    Result *result = result_new(block->kind->name, block->name, "");
    result->started_s = clock_date_s();
    g_hash_table_insert(run->ready, (Block *)block, result);
    if (run->record->results->len == 0)
        add_inputs(run, evaluation->plan->front, "files", result);
    const Option *option;
    for (size_t i = 0; (option = kind_option(block->kind, i)); i++)
        if (option->type == OPTION_FILES && !option->may_be_made)
            add_inputs(run, outcome->options, option->name, result);
    g_autoptr(GError) error = NULL;
    if (!may_execute(run, evaluation, outcome, result, &error))
        result->message = g_strdup(error->message);
    Performance *performance = g_new(Performance, 1);
    *performance = (Performance){outcome, run->execution, result};
    g_autofree char *origin = g_strdup_printf("block %zu at %.6f", block->index + 1, run->record->started_s);
    performance->execution.origin = g_intern_string(origin);
    performance->execution.scope = outcome->scope;
    performance->execution.evaluation = evaluation;
    return performance;
}

/* Notes whether they left files, as far as that matters. */
static void perform_watching_files(Run *run, Performance *partner, const GPtrArray *companions) {
    g_autofree char *before =
        partner->outcome->block->kind->only_measures ? files_snapshot(&run->execution) : NULL;
    perform(partner, companions);
    g_autofree char *after = before ? files_snapshot(&run->execution) : NULL;
    if (!after || !g_str_equal(before, after))
        return;
    result_left_no_files(partner->result);
    for (size_t i = 0; i < companions->len; i++)
        result_left_no_files(((Performance *)companions->pdata[i])->result);
}

/* Executes OUTCOME's block and those below that execute with it, and makes their results ready. */
static void execute_company(Run *run, const Evaluation *evaluation, const Outcome *outcome) {
    g_autoptr(GPtrArray) below = evaluation_company_below(evaluation, outcome->block);
    g_autoptr(GPtrArray) companions = g_ptr_array_new_with_free_func(g_free);
    g_autofree Performance *partner = NULL;
    for (size_t i = 0; i <= below->len; i++) {
        g_autofree Performance *each = performance_new(run, evaluation, i ? below->pdata[i - 1] : outcome);
        if (!company_partner(evaluation->plan, each->outcome->block))
            partner = g_steal_pointer(&each);
        else if (each->result->state == RESULT_DONE)
            g_ptr_array_add(companions, g_steal_pointer(&each));
    }
    if (partner && partner->result->state == RESULT_DONE)
        perform_watching_files(run, partner, companions);
    else
        for (size_t i = 0; i < companions->len; i++)
            result_forgo(((Performance *)companions->pdata[i])->result, partner ? partner->result : NULL);
}

/* What `--changed` keeps in place of executing OUTCOME, or NULL. Sets *REMARK to say which, and why. */
static Result *kept_result(Run *run, const Evaluation *evaluation, const Outcome *outcome, char **remark) {
    if (!run->request->earlier)
        return NULL;
    g_autofree char *why = NULL;
    const Result *kept = keepable_result(run->request->earlier, outcome, &why);
    if (!kept) {
        *remark = g_strconcat("because ", why, NULL);
        return NULL;
    }
    if (unmet_dependency(run, evaluation, outcome->block) ||
        g_hash_table_contains(run->ready, outcome->block))
        return NULL;
    if (!services_excuse_block(&run->execution, outcome->block)) {
        *remark = g_strdup("because a running service is to report on it");
        return NULL;
    }
    g_autofree char *date = format_instant(kept->started_s);
    *remark = g_strconcat("kept from ", date, NULL);
    return result_ref(kept);
}

static Result *new_result(Run *run, const Evaluation *evaluation, const Outcome *outcome) {
    if (!g_hash_table_contains(run->ready, outcome->block))
        execute_company(run, evaluation, outcome);
    Result *result = result_ref(g_hash_table_lookup(run->ready, outcome->block));
    g_free(result->fingerprint);
    result->fingerprint = g_strdup(outcome->fingerprint);
    return result;
}

static void note_commit(Run *run) {
    if (run->git)
        run->record->commit = git_answer(g_steal_pointer(&run->git), &run->record->dirty);
}

/* Git may work while subjects compile, files are read and bash starts. It must be done before the notebook's
 * own commands, which it would disturb, and which may change the files that it is looking at. */
static void make_way_for(Run *run, const Kind *kind) {
    if (run->git && kind->changes_shell)
        shell_start(run->execution.shell, NULL);
    if (kind->changes_shell || kind->only_measures || kind->outlasts)
        note_commit(run);
}

static Result *executed_result(const Evaluation *evaluation, const Outcome *outcome, char **why, void *data) {
    (void)why;
    Run *run = data;
    const Block *block = outcome->block;
    run->request->progress->begin(block);
    make_way_for(run, block->kind);
    g_autofree char *remark = NULL;
    Result *result = kept_result(run, evaluation, outcome, &remark) ?: new_result(run, evaluation, outcome);
    learn_secrets(run);
    run->resting_below -= block->kind->rests_on != NULL;
    mask_table(run, result);
    /* The record masks all that it holds, but this is also shown at once. */
    g_autofree char *unmasked = result->output;
    result->output = unmasked ? mask_apply(run->mask, unmasked) : NULL;
    run->request->progress->end(block, result, remark);
    g_ptr_array_add(run->record->results, result_ref(result));
    return result;
}

/* Commands get the parameters as they were given. Expressions get them as the record will hold them, or else
 * one that names the home folder would make every result stale as soon as it was stored. */
static Value *recorded_params(Run *run) {
    const Value *given = run->request->overrides;
    run->record->overrides = value_record();
    for (size_t i = 0; i < value_field_count(given); i++) {
        g_autofree char *text = mask_apply(run->mask, value_field(given, i)->value->text);
        value_set(run->record->overrides, value_field(given, i)->name, value_text(text));
    }
    g_autoptr(Mistakes) none = mistakes_new();
    return front_matter_params(run->request->plan->notebook->front_matter, run->record->overrides, NULL,
                               none);
}

static void execute_all(Run *run) {
    const RunRequest *request = run->request;
    const char *workdir = value_get_text(request->plan->front, "workdir");
    g_autofree char *folder = workdir ? g_canonicalize_filename(workdir, run->execution.notebook_folder)
                                      : g_strdup(run->execution.work_folder);
    g_auto(GStrv) environment = setup_environment(&run->execution, folder, request->params);
    g_autoptr(Shell) shell = shell_new(folder, (const char **)environment);
    g_autoptr(Gnuplot) gnuplot = gnuplot_new();
    g_autoptr(Holdings) holdings = holdings_new();
    run->execution.holdings = holdings;
    run->execution.shell = shell;
    run->execution.gnuplot = gnuplot;
    for (size_t i = 0; i < request->plan->blocks->len; i++)
        run->resting_below += plan_block(request->plan, i)->kind->rests_on != NULL;
    learn_secrets(run);
    g_autoptr(Value) params = recorded_params(run);
    g_autoptr(Evaluation) evaluation = evaluation_new(request->plan, params, executed_result, run);
    note_commit(run);
    run->record->derived = named_values_derive(evaluation);
    /* What is released may still look at its outcome. */
    g_clear_pointer(&holdings, holdings_free);
}

Archive *run_notebook(const RunRequest *request, GError **error) {
    g_autofree char *work_folder = store_fresh_work_folder(request->store, error);
    g_autofree char *notebook_folder = path_real(request->plan->notebook->folder);
    if (!work_folder || !setup_files(request->plan, work_folder, error))
        return NULL;
    bool has_company;
    G_GNUC_UNUSED g_auto(Fd) claim = machine_claim(&has_company);
    if (has_company)
        request->progress->warn(
            "another perfnote is measuring on this machine, and each will disturb the other");

    int64_t start_ns = clock_now_ns();
    GitQuery *git = git_ask(notebook_folder);
    g_autoptr(Record) record = record_new();
    record->program_version = g_strdup(PERFNOTE_VERSION);
    record->started_s = clock_date_s();
    record->machine = setup_machine_facts();
    g_autoptr(Mask) mask = mask_new();
    g_autoptr(GPtrArray) unfinished = g_ptr_array_new();
    g_autoptr(GHashTable) ready = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)result_unref);
    Execution execution = {request->plan, work_folder, notebook_folder,
                           .advance = request->progress->advance};
    execute_all(&(Run){request, execution, record, mask, git, .unfinished = unfinished, .ready = ready});
    record->duration_s = clock_since_s(start_ns);
    return record_to_archive(record, mask);
}
