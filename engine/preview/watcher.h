/* Notices when any of a set of files changes, appears or goes. */
#pragma once

#include "base/error.h"

typedef struct Watcher Watcher;

/* Sets *CHANGED, during a loop_wait, whenever a file is no longer as it was when it was added. */
Watcher *watcher_new(bool *changed);
void watcher_free(Watcher *watcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watcher, watcher_free)

/* PATH need not exist. Add it before reading it, so that no change falls between the two. */
void watcher_add(Watcher *watcher, const char *path);
void watcher_clear(Watcher *watcher);
