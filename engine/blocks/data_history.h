/* The part of {data} that reads other records: one as a baseline, or many as a table with a row each. */
#pragma once

#include "blocks/display.h"

/* Whether the block's file means records: by `format=record` or `values`, by what lies there, or because this
 * run is about to keep its own record there. */
bool data_history_is_meant(const Outcome *outcome);
/* Whether BLOCK names records that need not be there before the run. */
bool data_history_may_be_absent(const Plan *plan, const Block *block);
/* Whether RESULT came from history_execute. */
bool data_history_made(const Result *result);

/* As a Kind's. Before a run the records stand in for themselves, so a wrong name is found in time. */
bool data_history_compute(Outcome *outcome, GError **error);
bool data_history_execute(const Outcome *outcome, Execution *execution, Result *result, GError **error);
bool data_history_present(const Outcome *outcome, Display *display);
