/* Sends tasks (course/rerun_task.h) to a cluster as job arrays, each task on a node of its own. The jobs are
 * named after the state FOLDER, a real path, so a later call finds those of one that was interrupted. */
#pragma once

#include "course/sandbox.h"

/* TASKS are paths. OPTIONS, for sbatch, end with NULL, or are NULL. */
bool slurm_submit(const char *folder, const GPtrArray *tasks, const Sandbox *sandbox,
                  const char *const *options, GError **error);
/* Waits until none of FOLDER's jobs is queued or running. An interrupt fails, and leaves them be. */
bool slurm_wait(const char *folder, GError **error);

/* Within such a job: its task, of those in the file LIST. */
char *slurm_own_task(const char *list, GError **error);
