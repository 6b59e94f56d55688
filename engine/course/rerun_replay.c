/* Gives the results of a rerun to the blocks of the teacher's notebook. */
#include "course/rerun.h"

#include "course/rerun_share.h"

#include <string.h>

typedef struct {
    const Rerun *rerun;
    const Share *shares;
    size_t next; /* of the record's results, which are in the order of the blocks */
} Replay;

static const Result *take_result(Replay *replay, const Block *block) {
    const Record *record = replay->rerun->record;
    if (!record || replay->shares[block->index] == SHARE_NONE || replay->next == record->results->len)
        return NULL;
    const Result *result = record->results->pdata[replay->next];
    if (g_strcmp0(result->kind, block->kind->name) != 0 || g_strcmp0(result->name, block->name) != 0)
        return NULL;
    replay->next++;
    return result;
}

/* With error=true, a block that timed out would still have the value that it had reached. */
static bool keeps_value_past_timeout(const Result *result, const Outcome *outcome) {
    return result->state == RESULT_FAILED && option_is_true(outcome->options, "error") && result->message &&
           strstr(result->message, "timed out");
}

static Result *replayed_result(G_GNUC_UNUSED const Evaluation *evaluation, const Outcome *outcome,
                               G_GNUC_UNUSED char **why, void *data) {
    Replay *replay = data;
    const Result *result = take_result(replay, outcome->block);
    if (result && !keeps_value_past_timeout(result, outcome))
        return result_ref(result);
    Result *absent = result_new(outcome->block->kind->name, outcome->block->name, outcome->fingerprint);
    absent->state = RESULT_NOT_RUN;
    const char *reason = result ? result->message : replay->rerun->reason;
    absent->message = g_strdup(reason ?: "it is no part of what is measured again");
    return absent;
}

Evaluation *rerun_evaluation(const Plan *plan, const Value *params, const Rerun *rerun) {
    g_autofree Share *shares = shares_of(plan, params, NULL);
    return evaluation_new(plan, params, replayed_result, &(Replay){rerun, shares, 0});
}
