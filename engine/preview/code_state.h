/* What a run of a notebook rests on. */
#pragma once

#include "blocks/evaluation.h"
#include "model/record.h"

/* A hash of the executing blocks, their files, and the headers that RECORD (which may be NULL) knows of.
 * Prose does not change it, and nor does raw data, which the run itself may be writing. */
char *code_state(const Evaluation *evaluation, const Record *record);

bool has_stale_block(const Evaluation *evaluation);
