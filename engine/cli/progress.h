/* Shows a run on standard error: a line for each block as it ends, and on a terminal a live line as well. */
#pragma once

#include "run/run.h"

/* One run is shown at a time. */
const Progress *progress_start(const Plan *plan);
void progress_stop(void);
