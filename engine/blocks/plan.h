/* A notebook with its meaning: what it would do if it ran. Loading one executes nothing. */
#pragma once

#include "blocks/block.h"
#include "notebook/notebook.h"

struct Plan {
    Notebook *notebook;
    Notebook *answers;          /* from --answers, or NULL */
    char *root;                 /* only files under it may be put on a page */
    Value *front;               /* the front matter's options */
    GPtrArray *blocks;          /* in order; the notebook's, then those of ANSWERS */
    GHashTable *named;          /* from a name to the block whose value has it */
    Mistakes *answer_mistakes;  /* these spoil only the answers that they are in */
    char *const *allowed_hosts; /* borrowed: where else a load may go. NULL if only a page is wanted */
    char *record_path;          /* absolute: where this run is also to keep its record; or NULL */
};

/* ANSWERS_PATH may be NULL. Returns NULL if a file cannot be read. Otherwise the plan may have mistakes, and
 * is then fit only for plan_check. */
Plan *plan_load(const char *path, const char *answers_path, const char *root, Mistakes *mistakes);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

const Block *plan_block(const Plan *plan, size_t index);
/* The block that a citation such as "fig-speed" means, or NULL. */
const Block *plan_cited(const Plan *plan, const char *citation, GError **error);

/* The path of a file that the notebook names. */
char *plan_path(const Plan *plan, const char *name);
/* Reads such a file to put it on a page, which is refused outside the root. */
char *plan_read_text(const Plan *plan, const char *name, GError **error);
