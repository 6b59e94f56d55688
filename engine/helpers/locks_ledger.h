/* Counts the acquisitions, waits and holds of locks in the arena. Nothing here changes errno. */
#pragma once

#include "helpers/preload.h"

/* One call that asks for a lock. */
typedef struct {
    const volatile void *lock;
    const char *function;
    ArenaTally *tally; /* NULL if this process is not being counted */
    ArenaStack *stack; /* NULL unless it had to wait */
    uint64_t waiting_since_ns;
} Attempt;

Attempt attempt_begin(const volatile void *lock, LockKind kind, const char *function);
/* The lock was busy, and the thread is about to wait for it. */
void attempt_wait(Attempt *attempt);

typedef enum {
    ATTEMPT_ACQUIRED,
    ATTEMPT_FAILED,  /* it stayed busy */
    ATTEMPT_INVALID, /* the call was a mistake, and counts for nothing */
} AttemptEnd;

void attempt_end(const Attempt *attempt, AttemptEnd end);

/* A hold that has ended, and has yet to be counted. */
typedef struct {
    ArenaTally *tally; /* NULL if there is none */
    uint64_t held_ns;
} Release;

/* Call the first just before LOCK is released and the second after, so that counting adds nothing to the
 * hold. */
Release release_begin(const volatile void *lock);
void release_end(Release release);
/* The thread has LOCK again, after RELEASE, without having asked for it. */
void release_undo(const volatile void *lock, Release release);
