/* A notebook with solutions is refused, not stripped: its record was measured with them, and would be stale
 * without. */
#include "course/submission_pack.h"

#include "base/build.h"
#include "blocks/solutions.h"
#include "course/edition.h"
#include "course/submission_page.h"
#include "os/file.h"
#include "os/path.h"

#include <string.h>

#define USE_HANDOUT "a submission holds no solution; work in the edition that perfnote handout makes"

typedef struct {
    const Plan *plan;
    const Edition *edition;
    Submission *submission;
    Mistakes *notes, *refusals;
} Packer;

static void refuse_solution_blocks(const Evaluation *evaluation, Mistakes *refusals) {
    for (size_t i = 0; i < evaluation->outcomes->len; i++) {
        const Outcome *outcome = evaluation->outcomes->pdata[i];
        const Value *details = outcome->result ? outcome->result->details : NULL;
        if (block_is_in_edition(outcome->block, false) && !source_has_solution(outcome->block->fence->body) &&
            !value_get(details, "has_solution") && !value_get(details, "with_solutions"))
            continue;
        mistakes_add(refusals, outcome->block->fence->place, "this block has a solution, and " USE_HANDOUT);
        return;
    }
}

/* Paths that start above the home folder spell the user's name. */
static void refuse_paths_through_home(const Packer *packer) {
    g_autofree char *home = g_canonicalize_filename(g_get_home_dir(), "/");
    const Edition *edition = packer->edition;
    for (size_t i = 0; !path_is_within(edition->folder, home) && i < edition->files->len; i++) {
        const EditionFile *file = edition->files->pdata[i];
        g_autofree char *path = g_build_filename(edition->folder, file->path, NULL);
        if (!path_is_within(path, home))
            continue;
        mistakes_add(packer->refusals, (Place){.file = packer->plan->notebook->path},
                     "its files lie both in and outside your home folder; copy them beside the notebook");
        return;
    }
}

static void pack_files(const Packer *packer) {
    for (size_t i = 0; i < packer->edition->files->len; i++) {
        const EditionFile *file = packer->edition->files->pdata[i];
        if (file->is_changed)
            mistakes_add(packer->refusals, (Place){.file = g_intern_string(file->path)},
                         "this file has a solution, and " USE_HANDOUT);
        submission_add_file(packer->submission, file->path, g_bytes_ref(file->bytes), file->is_executable);
    }
}

static void rest_on(const Packer *packer, Result *result, const char *path) {
    g_autofree char *folder = g_canonicalize_filename(packer->plan->notebook->folder, NULL);
    g_hash_table_insert(result->inputs, path_relative(folder, path), tree_hash(path) ?: g_strdup(""));
}

/* An edition leaves hidden files out of a folder, so RESULT rests on the others one by one. */
static void pack_folder(const Packer *packer, Result *result, const char *folder) {
    bool has_files = false;
    for (size_t i = 0; i < packer->edition->files->len; i++) {
        const EditionFile *file = packer->edition->files->pdata[i];
        g_autofree char *path = g_build_filename(packer->edition->folder, file->path, NULL);
        if (path_is_within(path, folder)) {
            rest_on(packer, result, path);
            has_files = true;
        }
    }
    g_autofree char *packed = path_relative(packer->edition->folder, folder);
    if (!has_files && !submission_file(packer->submission, packed))
        submission_add_file(packer->submission, packed, NULL, false);
}

/* Whether the submission now holds PATH. The compiler may have found a header by a flag. */
static bool pack_input(const Packer *packer, Result *result, const char *path) {
    if (!path_is_within(path, packer->edition->folder) ||
        !path_check_under_root(path, packer->plan->root, NULL))
        return false;
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        pack_folder(packer, result, path);
        return true;
    }
    g_autofree char *packed = path_relative(packer->edition->folder, path);
    if (!submission_file(packer->submission, packed)) {
        g_autoptr(GBytes) bytes = file_read(path, SUBMISSION_MOST_BYTES, NULL);
        if (!bytes || source_has_solution(g_bytes_get_data(bytes, NULL) ?: ""))
            return false;
        submission_add_file(packer->submission, packed, g_steal_pointer(&bytes), false);
    }
    rest_on(packer, result, path);
    return true;
}

/* RESULT rests only on what is packed, by the shortest way to it. */
static void pack_inputs(const Packer *packer, const Outcome *outcome, Result *result) {
    g_autofree char *folder = g_canonicalize_filename(packer->plan->notebook->folder, NULL);
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(outcome->result->inputs), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *path = g_canonicalize_filename(name->data, folder);
        if (!pack_input(packer, result, path))
            mistakes_add(packer->notes, outcome->block->fence->place,
                         "%s is not packed, so this block cannot run again from the submission",
                         (char *)name->data);
    }
}

/* A stale result is left out, since it may come from text that is no longer there, such as a solution. */
static void pack_record(const Packer *packer, const Evaluation *evaluation, const Record *record) {
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)result_unref);
    for (size_t i = 0; i < evaluation->outcomes->len; i++) {
        const Outcome *outcome = evaluation->outcomes->pdata[i];
        if (!outcome->result)
            continue;
        Result *result = submission_public_result(packer->submission, outcome);
        pack_inputs(packer, outcome, result);
        g_ptr_array_add(results, result);
    }
    Record shown = *record;
    shown.results = results;
    shown.derived = NULL;
    g_autoptr(Mask) mask = mask_new();
    g_hash_table_unref(packer->submission->record);
    packer->submission->record = record_to_archive(&shown, mask);
}

/* The second page rests on the drawings alone, as it will when it is verified. */
static bool add_page(Submission *submission, Mistakes *notes, GError **error) {
    g_autoptr(Record) record = NULL;
    g_autoptr(Unpacked) unpacked =
        submission_record(submission, &record, error) ? unpacked_new(submission, error) : NULL;
    g_autoptr(SubmissionPage) drawn = unpacked ? submission_page_make(unpacked, record, NULL, error) : NULL;
    g_autoptr(SubmissionPage) page =
        drawn ? submission_page_make(unpacked, record, drawn->drawings, error) : NULL;
    if (!page)
        return false;
    submission->page = g_steal_pointer(&page->page);
    submission->drawings = g_steal_pointer(&page->drawings);
    submission->name = g_steal_pointer(&page->name);
    submission->id = g_steal_pointer(&page->id);
    mistakes_add_all(notes, drawn->problems);
    return true;
}

Submission *submission_pack(const Evaluation *evaluation, const Record *record, Mistakes *notes,
                            Mistakes *refusals) {
    const Plan *plan = evaluation->plan;
    refuse_solution_blocks(evaluation, refusals);
    g_autoptr(Edition) edition =
        mistakes_count(refusals) ? NULL : edition_new(plan, EDITION_SUBMISSION, refusals);
    if (!edition)
        return NULL;
    g_autoptr(Submission) submission = submission_new();
    submission->program_version = g_strdup(PERFNOTE_VERSION);
    submission->build_hash = g_strdup(build_hash);
    submission->notebook = g_strdup(edition->notebook);
    submission->answers = g_strdup(edition->answers);
    Packer packer = {plan, edition, submission, notes, refusals};
    refuse_paths_through_home(&packer);
    pack_files(&packer);
    if (record)
        pack_record(&packer, evaluation, record);
    submission_find_private(submission, plan, refusals);
    g_autoptr(GError) error = NULL;
    if (!mistakes_count(refusals) && submission_check_files(submission, &error))
        add_page(submission, notes, &error);
    mistakes_take(refusals, (Place){.file = plan->notebook->path}, &error);
    return mistakes_count(refusals) ? NULL : g_steal_pointer(&submission);
}
