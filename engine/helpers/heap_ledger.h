/* The live blocks of this process, and their sums in the arena. Nothing here changes errno. */
#pragma once

#include "helpers/preload.h"

typedef struct {
    uintptr_t address; /* 0 for no block */
    uint64_t bytes : 43, stack : 21;
} Block;

/* Counts the new block at ADDRESS, which FUNCTION gave to its caller. NULL is ignored. Returns ADDRESS. */
void *ledger_allocate(void *address, size_t bytes, const char *function);
/* Counts the block at ADDRESS as freed, and returns it. Call it before the allocator can give the address to
 * another thread. A block that was never counted is ignored. */
Block ledger_free(const void *address);
/* Undoes the ledger_free that returned BLOCK. */
void ledger_restore(Block block);

/* While it is above 0, this thread's calls are an allocator's own, and are not counted. */
extern PER_THREAD unsigned ledger_pauses;
/* How many blocks this thread has had counted. */
extern PER_THREAD uint64_t ledger_allocations;
