/* One submission's measurement, which any machine that sees the state folder can do. A task is a file there,
 * in the format of a submission, and its result appears beside it, whole or not at all. */
#pragma once

#include "course/sandbox.h"

/* Packed files: the course's lie under the first, and the second holds NAME, NUL, TEXT, NUL for each -P. */
#define TASK_COURSE "course"
#define TASK_OVERRIDES "overrides"

bool task_is_done(const char *task);
/* Runs TASK in SANDBOX and keeps how it went. Fails, keeping nothing, if it is worth trying again. */
bool task_perform(const char *task, const Sandbox *sandbox, GError **error);
/* Fills in RERUN from the result of TASK, which is done. */
void task_collect(const char *task, Rerun *rerun);

/* For the examiner inside: runs the task at SANDBOX_INPUT, and writes its record to standard output. */
bool task_execute(GError **error);
