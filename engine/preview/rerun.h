/* A run in a process of its own, which can be abandoned at any moment without harm to the last record. */
#pragma once

#include "base/error.h"

typedef struct Rerun Rerun;

/* Runs this program with ARGUMENTS, and calls HEAR during a loop_wait with each line of its standard error.
 */
Rerun *rerun_start(char *const *arguments, void (*hear)(const char *line), GError **error);
/* Kills all that it has started. */
void rerun_free(Rerun *rerun);

/* Becomes true, during a loop_wait, once the run has ended and all its lines are heard. */
const bool *rerun_ended(const Rerun *rerun);
/* Its last lines. Borrowed. */
const char *rerun_last_words(const Rerun *rerun);
