/* What git says of a folder. It works that out while the caller goes on. */
#pragma once

#include <stdbool.h>

typedef struct GitQuery GitQuery;

/* Asks about the work tree around FOLDER, a real path. NULL if there is none, or no git. */
GitQuery *git_ask(const char *folder);
/* Waits for the answer, and frees QUERY. Gives the commit that is checked out, or NULL if git cannot tell,
 * and sets *DIRTY to whether a tracked file differs from it. */
char *git_answer(GitQuery *query, bool *dirty);
