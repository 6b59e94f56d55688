/* Questions about paths. */
#pragma once

#include "base/error.h"

/* The absolute path without links, or NULL if PATH does not exist. */
char *path_real(const char *path);
/* PATH, taken from FOLDER unless it is absolute. Keeps FOLDER's spelling, so that it suits messages. */
char *path_from(const char *folder, const char *path);
/* The way from FOLDER to PATH, which are both absolute. */
char *path_relative(const char *folder, const char *path);
/* Whether PATH is FOLDER or lies below it. Both are real paths. */
bool path_is_within(const char *path, const char *folder);
/* The files that NAME, which may be a glob, stands for in FOLDER, spelled as NAME is. In the order of their
 * names, with numbers by their size; empty if there are none. */
GPtrArray *path_matches(const char *folder, const char *name);
/* The same, for a glob of folders. */
GPtrArray *path_matching_folders(const char *folder, const char *name);

/* The git work tree around FOLDER, a real path, or NULL. */
char *path_git_tree(const char *folder);
/* The git work tree around the current folder, or else the current folder. */
char *path_project_root(void);
/* Fails unless PATH's real path lies under ROOT, and outside git's own files. */
bool path_check_under_root(const char *path, const char *root, GError **error);
