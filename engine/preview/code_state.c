#include "preview/code_state.h"

#include "os/file.h"

static void append_file(GString *state, const Plan *plan, const char *name) {
    g_autofree char *path = plan_path(plan, name);
    g_autofree char *hash = tree_hash(path);
    g_string_append_printf(state, "%s=%s\n", name, hash ?: "");
}

static void append_files(GString *state, const Plan *plan, const Value *options, const char *option) {
    g_auto(GStrv) names = option_words(options, option);
    for (char **name = names; *name; name++)
        append_file(state, plan, *name);
}

static void append_block(GString *state, const Outcome *outcome) {
    g_string_append(state, outcome->fingerprint);
    const Option *option;
    for (size_t i = 0; (option = kind_option(outcome->block->kind, i)); i++)
        if (option->type == OPTION_FILES && !option->may_be_made)
            append_files(state, outcome->plan, outcome->options, option->name);
}

/* Only the compiler can say which headers a subject includes. */
static void append_headers(GString *state, const Plan *plan, const Result *result) {
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(result->inputs), (GCompareFunc)g_strcmp0);
    for (const GList *name = names; name && g_str_equal(result->kind, "c"); name = name->next)
        append_file(state, plan, name->data);
}

char *code_state(const Evaluation *evaluation, const Record *record) {
    g_autoptr(GString) state = g_string_new(NULL);
    append_files(state, evaluation->plan, evaluation->plan->front, "files");
    for (size_t i = 0; i < evaluation->outcomes->len; i++) {
        const Outcome *outcome = evaluation->outcomes->pdata[i];
        if (outcome->fingerprint)
            append_block(state, outcome);
    }
    for (size_t i = 0; record && i < record->results->len; i++)
        append_headers(state, evaluation->plan, record->results->pdata[i]);
    return bytes_hash(state->str, state->len);
}

bool has_stale_block(const Evaluation *evaluation) {
    for (size_t i = 0; i < evaluation->outcomes->len; i++)
        if (((const Outcome *)evaluation->outcomes->pdata[i])->state == OUTCOME_STALE)
            return true;
    return false;
}
