#include "run/keeping.h"

#include "blocks/company.h"
#include "os/file.h"
#include "os/path.h"

#include <sys/stat.h>

enum { MOST_FILES = 10000 };

static const char *why_not_current(const Outcome *earlier) {
    if (earlier->state == OUTCOME_STALE)
        return earlier->message;
    bool failed = earlier->state == OUTCOME_FAILED && !option_is_true(earlier->options, "error");
    return failed || earlier->state == OUTCOME_NOT_RUN ? "it did not finish last time" : NULL;
}

bool nothing_changed(const Evaluation *earlier) {
    for (size_t i = 0; i < earlier->outcomes->len; i++) {
        const Outcome *outcome = earlier->outcomes->pdata[i];
        if (outcome->fingerprint && why_not_current(outcome))
            return false;
    }
    return true;
}

static const char *why_not_kept(const Outcome *earlier) {
    if (why_not_current(earlier))
        return why_not_current(earlier);
    if (!earlier->block->kind->only_measures)
        return "only measurements are kept";
    if (earlier->state != OUTCOME_DONE)
        return "it gave no result last time";
    return value_get_flag(earlier->result->details, "left_no_files")
               ? NULL
               : "it may have left files that the blocks below need";
}

const Result *keepable_result(const Evaluation *earlier, const Outcome *outcome, char **why) {
    const Outcome *before = evaluation_outcome(earlier, outcome->block);
    const char *reason = why_not_kept(before);
    if (!reason && !g_str_equal(before->fingerprint, outcome->fingerprint))
        reason = "its options, or those of a block above it, have new values";
    g_autoptr(GPtrArray) company = company_of(earlier->plan, outcome->block);
    for (size_t i = 0; !reason && i < company->len; i++)
        if (why_not_kept(evaluation_outcome(earlier, company->pdata[i])))
            reason = "it runs together with a block that is not kept";
    *why = g_strdup(reason);
    return reason ? NULL : before->result;
}

/* A folder's own time is left out, so that a file that came and went does not count. */
static bool describe_folder(GString *text, const char *folder, size_t *room) {
    g_autoptr(GPtrArray) names = folder_list(folder, NULL);
    if (!names || names->len > *room)
        return false;
    *room -= names->len;
    for (size_t i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        struct stat facts;
        g_string_append(text, path);
        if (lstat(path, &facts) != 0 || (S_ISDIR(facts.st_mode) && !describe_folder(text, path, room)))
            return false;
        if (!S_ISDIR(facts.st_mode))
            g_string_append_printf(text, " %jd %jd.%ld\n", (intmax_t)facts.st_size,
                                   (intmax_t)facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec);
    }
    return true;
}

char *files_snapshot(const Execution *execution) {
    const char *current = shell_command(execution->shell).folder;
    g_autoptr(GString) text = g_string_new(NULL);
    size_t room = MOST_FILES;
    bool whole = describe_folder(text, execution->work_folder, &room) &&
                 (path_is_within(current, execution->work_folder) || describe_folder(text, current, &room));
    return whole ? bytes_hash(text->str, text->len) : NULL;
}

void result_left_no_files(Result *result) {
    value_set_flag(result->details, "left_no_files");
}
