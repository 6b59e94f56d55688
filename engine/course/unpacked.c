#include "course/unpacked.h"

#include "os/file.h"
#include "os/path.h"

Unpacked *unpacked_new(const Submission *submission, GError **error) {
    g_autofree char *made = g_dir_make_tmp("perfnote-submission-XXXXXX", error);
    if (!made)
        return NULL;
    g_autoptr(Unpacked) unpacked = g_new(Unpacked, 1);
    *unpacked = (Unpacked){submission, .scratch = path_real(made)};
    unpacked->root = g_build_filename(unpacked->scratch, "files", NULL);
    return submission_unpack(submission, unpacked->root, error) ? g_steal_pointer(&unpacked) : NULL;
}

void unpacked_free(Unpacked *unpacked) {
    tree_remove(unpacked->scratch, NULL);
    g_free(unpacked->scratch);
    g_free(unpacked->root);
    g_free(unpacked);
}

Plan *unpacked_plan(const Unpacked *unpacked, GError **error) {
    const Submission *submission = unpacked->submission;
    g_autofree char *notebook = g_build_filename(unpacked->root, submission->notebook, NULL);
    g_autofree char *answers =
        submission->answers ? g_build_filename(unpacked->root, submission->answers, NULL) : NULL;
    g_autoptr(Mistakes) ignored = mistakes_new();
    Plan *plan = plan_load(notebook, answers, unpacked->root, ignored);
    if (!plan)
        fail(error, "its notebook is not text");
    return plan;
}
