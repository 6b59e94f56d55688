/* Which results of a record still stand. */
#pragma once

#include "blocks/evaluation.h"

/* Takes results from RECORD, which may be NULL. A block is stale when its code, measuring options or files
 * have changed since, or when an executing block above it is stale. */
Evaluation *evaluation_of_record(const Plan *plan, const Value *params, const Record *record);
