/* The notebooks that a command line names. A folder stands for its *.md, other than README.md. */
#pragma once

#include "cli/job.h"
#include "cli/status.h"

/* An array of a Job for each notebook. If any has a mistake, prints them all and returns NULL. */
GPtrArray *batch_load(char **operands, JobPurpose purpose);

/* Takes each notebook in turn to its page, and prints the page's path and its problems. A folder gets an
 * index page too. PURPOSE is JOB_RUN or JOB_RENDER. */
Status batch_publish(char **operands, JobPurpose purpose);
