/* Files to create for someone, all of them or none, and never in place of their work. */
#pragma once

#include "cli/status.h"

typedef GTree Copies;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Copies, g_tree_unref)

Copies *copies_new(void);
void copies_add(Copies *copies, const char *path, GBytes *bytes, bool is_executable);
/* The same, but a file that is there already with these bytes is left alone, so that notebooks can share it.
 */
void copies_add_shared(Copies *copies, const char *path, GBytes *bytes, bool is_executable);
/* Creates the files and prints their paths. Creates none if one exists. */
Status copies_write(Copies *copies);
