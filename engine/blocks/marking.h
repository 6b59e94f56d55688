/* Marks for answers and checks. The key to a question is in the options of its solution: `choice`, or `value`
 * and `tolerance`. */
#pragma once

#include "blocks/evaluation.h"

typedef enum {
    MARK_RIGHT,
    MARK_WRONG,
    MARK_UNANSWERED,
    MARK_MANUAL, /* a person must decide */
} MarkVerdict;

typedef struct {
    MarkVerdict verdict;
    double points, most; /* earned, which is MOST if it is right and otherwise 0; and possible */
    const char *remark;  /* static: why a person must decide what could have been automatic; or NULL */
} Mark;

/* QUESTION is a block of EVALUATION's plan. To mark against a student's measurements, evaluate the teacher's
 * plan over the student's record. ANSWER is the body of an answer block, from any notebook, or NULL. */
Mark mark_answer(const Evaluation *evaluation, const Block *question, const char *answer);
/* The same, where a value in ANSWER takes its names from SCOPE, that of the notebook which it came from. */
Mark mark_answer_in(const Scope *scope, const Evaluation *evaluation, const Block *question,
                    const char *answer);
/* Right only if every claim holds; manual if the only others were skipped for what the machine lacks. */
Mark mark_check(const Outcome *check);

/* Fails if the key of SOLUTION could mark nothing. */
bool mark_check_key(const Outcome *solution, GError **error);
