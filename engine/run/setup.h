/* What a run puts in place before its first block. */
#pragma once

#include "blocks/execution.h"

/* Copies the front matter's `files` into the work folder. */
bool setup_files(const Plan *plan, const char *work_folder, GError **error);
/* The environment of the notebook's commands, which start in FOLDER. */
char **setup_environment(const Execution *execution, const char *folder, const Value *params);
/* The facts about this machine that a record keeps. */
Value *setup_machine_facts(void);
