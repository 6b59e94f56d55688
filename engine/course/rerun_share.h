/* Whose each block of the teacher's notebook is, when a submission is measured again. */
#pragma once

#include "blocks/evaluation.h"

typedef enum {
    SHARE_NONE,     /* stays outside the sandbox */
    SHARE_TEACHERS, /* runs as the teacher wrote it */
    SHARE_STUDENTS, /* runs with the student's body and the teacher's options */
} Share;

/* A Share for each of PLAN's blocks. Sets ERROR, and still returns them, if a check with points rests on C of
 * the teacher's edition. */
Share *shares_of(const Plan *plan, const Value *params, GError **error);
