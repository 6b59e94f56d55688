/* A submission laid out in a scratch folder, which lasts as long as this does. */
#pragma once

#include "blocks/plan.h"
#include "course/submission.h"

typedef struct {
    const Submission *submission; /* borrowed */
    char *scratch;                /* a real path, where others may put what they need meanwhile */
    char *root;                   /* within it: the submission's files, and nothing else */
} Unpacked;

Unpacked *unpacked_new(const Submission *submission, GError **error);
void unpacked_free(Unpacked *unpacked);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unpacked, unpacked_free)

/* Its notebook and answers, by absolute paths. It may have mistakes, and is NULL if they are not text. */
Plan *unpacked_plan(const Unpacked *unpacked, GError **error);
