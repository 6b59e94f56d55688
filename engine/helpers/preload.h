/* What the preload libraries have in common. Once the library's constructors have run, all but NEXT may be
 * called in a signal handler: nothing allocates, takes a lock or changes errno. */
#pragma once

#include "helpers/arena.h"

#include <stddef.h>

#define EXPORTED __attribute__((visibility("default")))
/* The other models may call malloc at a thread's first use. */
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

/* The definition of FUNCTION that this library hides. */
#define NEXT(function)                                                                                       \
    ({                                                                                                       \
        static void *_Atomic next;                                                                           \
        if (!next)                                                                                           \
            next = preload_next(#function);                                                                  \
        (__typeof__(&(function)))next;                                                                       \
    })
void *preload_next(const char *name);

/* Valid once preload_process has given a number. */
extern Arena *arena;

/* This process's entry in the arena, which is new after a fork; 0 if it is not being counted. */
uint32_t preload_process(void);
/* PRELOAD_PRIVATE_BYTES for the library's own use, which are zeros again after a fork. Valid with ARENA. */
void *preload_private(void);
enum { PRELOAD_PRIVATE_BYTES = 256 };

/* The next entry of an array of LIMIT, whose last is in LAST; 0 if it is full. */
uint32_t preload_take(_Atomic uint64_t *last, uint32_t limit);

/* Fibonacci hashing (Knuth, TAOCP 6.4), with the good high bits folded down. */
static inline uint64_t preload_hash(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

/* The file that is mapped at ADDRESS, and the offset in it. */
ArenaFrame preload_locate(uintptr_t address);

/* The entry for the calling thread's stack, without this library's frames, and with the function LEAF on top.
 * PROCESS is from preload_process, and not 0. In a signal handler, a LEAF of NULL gives the stack that was
 * interrupted. The caller adds to its weight and count. */
ArenaStack *preload_stack(uint32_t process, const char *leaf);
