/* Which of a student's measurements the teacher's notebook may rest on. */
#pragma once

#include "blocks/evaluation.h"

/* The teacher's PLAN and PARAMS over the results of STUDENTS, an evaluation of the student's own notebook. A
 * result is withheld if its block is missing, stale or changed, if it uses one that is, or if the parameters
 * differ. Each cause, and each executing block that the student added, is a sentence added to FLAGS. */
Evaluation *evidence_evaluation(const Plan *plan, const Value *params, const Evaluation *students,
                                GPtrArray *flags);
