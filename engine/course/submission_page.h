/* The page of a submission, from nothing but what it carries. Submitting and verifying both make it here, so
 * it cannot depend on where its author kept the files. Nothing of the notebook is executed. */
#pragma once

#include "base/mistakes.h"
#include "course/unpacked.h"

typedef struct {
    GBytes *page;
    GBytes *drawings;   /* those that the page used */
    char *name, *id;    /* as the packed front matter has them */
    Mistakes *problems; /* as for a Report */
} SubmissionPage;

/* RECORD is that of submission_record. With DRAWINGS, charts and formulas come from them alone. With NULL,
 * this machine draws them. The current folder is another while it works. */
SubmissionPage *submission_page_make(const Unpacked *unpacked, const Record *record, GBytes *drawings,
                                     GError **error);
void submission_page_free(SubmissionPage *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SubmissionPage, submission_page_free)
