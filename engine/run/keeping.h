/* `run --changed`: which results of the last record a run may keep. */
#pragma once

#include "blocks/execution.h"

/* Whether every executing block of EARLIER, an evaluation of the last record, is as a new run would leave it.
 */
bool nothing_changed(const Evaluation *earlier);

/* The result that EARLIER has for OUTCOME's block, if it and all that execute with it may be kept. Otherwise
 * NULL, and *WHY is set to the reason. Borrowed. */
const Result *keepable_result(const Evaluation *earlier, const Outcome *outcome, char **why);

/* A summary of the files in the folders where commands run, to compare with a later one. NULL if there are
 * too many to look at. */
char *files_snapshot(const Execution *execution);
/* Marks RESULT as one that may be kept, since the blocks below cannot rest on a file that it made. */
void result_left_no_files(Result *result);
