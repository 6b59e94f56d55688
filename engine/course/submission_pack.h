/* Makes a submission of a notebook, leaving out what must not be handed in. It executes nothing. */
#pragma once

#include "blocks/evaluation.h"
#include "course/submission.h"

/* EVALUATION is of RECORD, which may be NULL. NOTES gains the problems that the page shows, and the files
 * that stay behind. Returns NULL if it adds to REFUSALS: for a solution, a secret or the home path, or a
 * limit. */
Submission *submission_pack(const Evaluation *evaluation, const Record *record, Mistakes *notes,
                            Mistakes *refusals);

/* submission_privacy.c */

/* Adds each place where the packed files hold the home path or one of PLAN's secrets. */
void submission_find_private(const Submission *submission, const Plan *plan, Mistakes *refusals);
/* A copy of OUTCOME's result without its inputs, and without what its block hides from the page. */
Result *submission_public_result(const Submission *submission, const Outcome *outcome);
