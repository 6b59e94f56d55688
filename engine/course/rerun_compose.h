/* Makes a task (course/rerun_task.h): the handout's files and the teacher's blocks, with one student's code
 * in the places that were left to them. */
#pragma once

#include "blocks/plan.h"
#include "course/submission.h"

typedef struct Composer Composer;

/* PLAN must outlive it. OVERRIDES may be NULL. */
Composer *composer_new(const Plan *plan, const Value *overrides, GError **error);
void composer_free(Composer *composer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Composer, composer_free)

/* THEIRS is the notebook of SUBMISSION, and may have mistakes. What it lacks stays as it was handed out. */
Submission *composer_task(const Composer *composer, const Submission *submission, const Plan *theirs);
