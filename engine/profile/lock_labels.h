/* Names for locks: the variable that holds one, or else the function that first used it. */
#pragma once

#include "profile/preloading.h"

typedef struct LockLabels LockLabels;

/* PRELOADING is borrowed for as long as the result lives. */
LockLabels *lock_labels_new(Preloading *preloading);
void lock_labels_free(LockLabels *labels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LockLabels, lock_labels_free)

/* A label for that entry of the arena's locks, unlike any given before. The caller frees it. */
char *lock_label(LockLabels *labels, uint32_t entry);
const char *lock_kind_name(const ArenaLock *lock);
