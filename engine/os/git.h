/* What git says of a folder. */
#pragma once

#include <stdbool.h>

/* The commit that is checked out around FOLDER, a real path, or NULL if there is none or git cannot tell.
 * Sets *DIRTY to whether a tracked file differs from it. */
char *git_commit(const char *folder, bool *dirty);
