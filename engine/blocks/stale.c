#include "blocks/stale.h"

#include "os/file.h"

typedef struct {
    const Record *record;
    GHashTable *by_fingerprint;
    GHashTable *hashes; /* of the files hashed so far, since many blocks share a header */
    bool stale_above;
} Lookup;

static const char *changed_input(Lookup *lookup, const Plan *plan, const Result *result) {
    GHashTableIter inputs;
    g_hash_table_iter_init(&inputs, result->inputs);
    for (void *name, *recorded; g_hash_table_iter_next(&inputs, &name, &recorded);) {
        if (!g_hash_table_contains(lookup->hashes, name)) {
            g_autofree char *path = plan_path(plan, name);
            g_hash_table_insert(lookup->hashes, name, tree_hash(path) ?: g_strdup(""));
        }
        if (g_strcmp0(g_hash_table_lookup(lookup->hashes, name), recorded) != 0)
            return name;
    }
    return NULL;
}

static Result *recorded_result(const Evaluation *evaluation, const Outcome *outcome, char **why, void *data) {
    Lookup *lookup = data;
    const Result *result = g_hash_table_lookup(lookup->by_fingerprint, outcome->fingerprint);
    const char *changed = NULL;
    if (!lookup->record)
        *why = g_strdup("the notebook has not been run yet");
    else if (lookup->stale_above)
        *why = g_strdup("a block above it is stale");
    else if (!result)
        *why = g_strdup(
            "its code, its options, the parameters or the blocks above it have changed since the run");
    else if ((changed = changed_input(lookup, evaluation->plan, result)))
        *why = g_strdup_printf("%s has changed since the run", changed);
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
