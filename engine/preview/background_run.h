/* A run in a process of its own, which can be abandoned at any moment without harm to the last record. */
#pragma once

#include "base/error.h"

typedef struct BackgroundRun BackgroundRun;

/* Runs this program with ARGUMENTS, and calls HEAR during a loop_wait with each line of its standard error.
 */
BackgroundRun *background_run_start(char *const *arguments, void (*hear)(const char *line), GError **error);
/* Kills all that it has started. */
void background_run_free(BackgroundRun *run);

/* Becomes true, during a loop_wait, once the run has ended and all its lines are heard. */
const bool *background_run_ended(const BackgroundRun *run);
/* Its last lines. Borrowed. */
const char *background_run_last_words(const BackgroundRun *run);
