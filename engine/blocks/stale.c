#include "blocks/stale.h"

#include "os/file.h"
#include "os/path.h"

typedef struct {
    const Record *record;
    GHashTable *by_fingerprint;
    GHashTable *hashes; /* of the files hashed so far, since many blocks share a header */
    bool stale_above;
} Lookup;

/* The names of the block's raw data that are beside the notebook now; NULL if its kind reads none. */
static GPtrArray *raw_data_at_hand(const Plan *plan, const Outcome *outcome) {
    const Option *option = kind_find_option(outcome->block->kind, "file", NULL);
    if (!option || !option->is_raw_data)
        return NULL;
    g_autofree char *folder = plan_path(plan, ".");
    g_auto(GStrv) globs = option_words(outcome->options, option->name);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (char **glob = globs; *glob; glob++)
        g_ptr_array_extend_and_steal(names, path_matches(folder, *glob));
    return names;
}

/* A file that a glob has gained since RESULT, if that read any from beside the notebook. */
static const char *new_input(const Plan *plan, const GPtrArray *at_hand, const Result *result) {
    g_autoptr(GHashTable) read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GList) names = g_hash_table_get_keys(result->inputs);
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *path = plan_path(plan, name->data);
        g_hash_table_add(read, path_real(path) ?: g_strdup(""));
    }
    for (size_t i = 0; at_hand && value_get(result->details, "from_beside") && i < at_hand->len; i++) {
        g_autofree char *path = plan_path(plan, at_hand->pdata[i]);
        g_autofree char *real = path_real(path);
        if (real && !g_hash_table_contains(read, real))
            return at_hand->pdata[i];
    }
    return NULL;
}

static const char *changed_input(Lookup *lookup, const Plan *plan, const Result *result, bool may_be_absent) {
    GHashTableIter inputs;
    g_hash_table_iter_init(&inputs, result->inputs);
    for (void *name, *recorded; g_hash_table_iter_next(&inputs, &name, &recorded);) {
        g_autofree char *path = plan_path(plan, name);
        if (may_be_absent && !g_file_test(path, G_FILE_TEST_EXISTS))
            continue;
        if (!g_hash_table_contains(lookup->hashes, name))
            g_hash_table_insert(lookup->hashes, name, tree_hash(path) ?: g_strdup(""));
        if (g_strcmp0(g_hash_table_lookup(lookup->hashes, name), recorded) != 0)
            return name;
    }
    return NULL;
}

static Result *recorded_result(const Evaluation *evaluation, const Outcome *outcome, char **why, void *data) {
    Lookup *lookup = data;
    const Result *result = g_hash_table_lookup(lookup->by_fingerprint, outcome->fingerprint);
    g_autoptr(GPtrArray) raw_data = raw_data_at_hand(evaluation->plan, outcome);
    const char *changed = NULL;
    if (!lookup->record)
        *why = g_strdup("the notebook has not been run yet");
    else if (lookup->stale_above)
        *why = g_strdup("a block above it is stale");
    else if (!result)
        *why = g_strdup(
            "its code, its options, the parameters or the blocks above it have changed since the run");
    else if ((changed = changed_input(lookup, evaluation->plan, result, raw_data != NULL)))
        *why = g_strdup_printf("%s has changed since the run", changed);
    else if (raw_data && (changed = new_input(evaluation->plan, raw_data, result)))
        *why = g_strdup_printf("%s has appeared since the run", changed);
    lookup->stale_above = *why != NULL;
    return *why ? NULL : result_ref(result);
}

Evaluation *evaluation_of_record(const Plan *plan, const Value *params, const Record *record) {
    g_autoptr(GHashTable) by_fingerprint = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) hashes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (size_t i = 0; record && i < record->results->len; i++) {
        Result *result = record->results->pdata[i];
        g_hash_table_insert(by_fingerprint, result->fingerprint, result);
    }
    return evaluation_new(plan, params, recorded_result, &(Lookup){record, by_fingerprint, hashes, false});
}
