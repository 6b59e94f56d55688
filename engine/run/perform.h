/* Executes one block, and the companions that run during it. */
#pragma once

#include "blocks/execution.h"

typedef struct {
    const Outcome *outcome;
    Execution execution; /* without its point, deadline and begin_work */
    Result *result;      /* its state is RESULT_DONE, if it is to be executed */
} Performance;

/* Fills in each result. COMPANIONS, of Performance *, start when the measured work of PARTNER does, and are
 * stopped when it has ended. */
void perform(Performance *partner, const GPtrArray *companions);
/* Records that a companion was not executed, for want of its partner, whose result may be NULL. */
void result_forgo(Result *companion, const Result *partner);
