#include "course/submission_page.h"

#include "blocks/front_matter.h"
#include "blocks/stale.h"
#include "blocks/vet.h"
#include "os/file.h"
#include "os/path.h"
#include "report/cache.h"
#include "report/report.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

void submission_page_free(SubmissionPage *page) {
    g_bytes_unref(page->page);
    g_bytes_unref(page->drawings);
    g_free(page->name);
    g_free(page->id);
    mistakes_free(page->problems);
    g_free(page);
}

/* Inputs are hashed to find what is stale, and a stranger's record could name the reader's whole disk. */
static bool check_inputs(const Record *record, const Plan *plan, GError **error) {
    g_autofree char *folder = g_canonicalize_filename(plan->notebook->folder, plan->root);
    for (size_t i = 0; record && i < record->results->len; i++) {
        const Result *result = record->results->pdata[i];
        g_autoptr(GList) names = g_hash_table_get_keys(result->inputs);
        for (const GList *name = names; name; name = name->next) {
            g_autofree char *path = g_canonicalize_filename(name->data, folder);
            if (!path_is_within(path, plan->root))
                return fail(error, "its record rests on %.200s, which is outside it", (char *)name->data);
        }
    }
    return true;
}

static SubmissionPage *write_page(const ReportRequest *request, GBytes *drawings, GError **error) {
    g_autofree char *cache = cache_path(request->store);
    if (!cache) {
        fail(error, "there is no room for its charts in %s", g_get_tmp_dir());
        return NULL;
    }
    if (!file_replace(cache, drawings ? g_bytes_get_data(drawings, NULL) : "{}",
                      drawings ? g_bytes_get_size(drawings) : strlen("{}"), error))
        return NULL;
    g_autoptr(Report) report = report_make(request);
    const Value *front = request->evaluation->plan->front;
    g_auto(GStrv) authors = option_words(front, "author");
    g_autoptr(SubmissionPage) page = g_new(SubmissionPage, 1);
    *page = (SubmissionPage){g_bytes_new(report->html->str, report->html->len),
                             file_read(cache, SUBMISSION_MOST_BYTES, error), g_strjoinv(", ", authors),
                             g_strdup(value_get_text(front, "id") ?: ""), mistakes_new()};
    mistakes_add_all(page->problems, report->problems);
    return page->drawings ? g_steal_pointer(&page) : NULL;
}

/* The files are in the current folder, so that messages on the page name them as the submission does. */
static SubmissionPage *make_here(const Unpacked *unpacked, const Record *record, GBytes *drawings,
                                 GError **error) {
    const Submission *submission = unpacked->submission;
    g_autoptr(Mistakes) mistakes = mistakes_new();
    g_autoptr(Plan) plan = plan_load(submission->notebook, submission->answers, unpacked->root, mistakes);
    g_autoptr(Value) params = plan ? front_matter_params(plan->notebook->front_matter,
                                                         record ? record->overrides : NULL, NULL, mistakes)
                                   : NULL;
    if (plan)
        plan_vet(plan, params, mistakes);
    if (!plan || mistakes_count(mistakes)) {
        fail(error, "the packed notebook is invalid: %s", (char *)mistakes_messages(mistakes)->pdata[0]);
        return NULL;
    }
    if (!check_inputs(record, plan, error))
        return NULL;
    g_autoptr(Store) store = store_open(unpacked->scratch, "page", submission->notebook, STORE_WRITE, error);
    if (!store)
        return NULL;
    g_autoptr(Evaluation) evaluation = evaluation_of_record(plan, params, record);
    return write_page(&(ReportRequest){evaluation, record, store, .draws_nothing = drawings != NULL},
                      drawings, error);
}

SubmissionPage *submission_page_make(const Unpacked *unpacked, const Record *record, GBytes *drawings,
                                     GError **error) {
    g_auto(Fd) before = open(".", O_PATH | O_CLOEXEC);
    if (before < 0 || chdir(unpacked->root) != 0) {
        fail_errno(error, "cannot enter %s", unpacked->root);
        return NULL;
    }
    g_autoptr(SubmissionPage) page = make_here(unpacked, record, drawings, error);
    bool has_left = fchdir(before) == 0 || fail_errno(error, "cannot leave %s", unpacked->root);
    return has_left ? g_steal_pointer(&page) : NULL;
}
