/* The memory that perfnote shares with every process that loads a preload library. The processes count in it,
 * and the engine reads it when they have ended, however they ended. It starts as zeros, and only the pages
 * that are used take up room.
 *
 * Nothing in it is ever locked, moved or removed. An entry is taken from its array by an atomic addition,
 * filled, and only then published, so a process that dies at any moment holds up no other. */
#pragma once

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Holds the id of the System V segment. Unlike a descriptor it survives close_range, and unlike a file it
 * leaves nothing behind. */
#define ARENA_VARIABLE "PERFNOTE_ARENA"

enum {
    ARENA_DEPTH = 256,
    ARENA_MODULES = 4096,
    ARENA_PROCESSES = 1 << 14,
    ARENA_STACKS = ARENA_PROCESSES + (1 << 20),
    ARENA_STACK_SLOTS = 1 << 21,
    ARENA_FRAMES = 1 << 24,
    ARENA_EXEC_SLOTS = 1 << 16,
    ARENA_TIMELINE_STEPS = 256,
    ARENA_LOCKS = 1 << 16,
    ARENA_LOCK_SLOTS = 1 << 17,
    ARENA_STRIPES = 16,
    ARENA_TALLIES = 1 << 18,
    ARENA_BUCKETS = 40,
    ARENA_NAME_BYTES = 16,
    ARENA_LEAF_BYTES = 32,
};

/* A mapped file. Entry 0 stands for memory that belongs to none. */
typedef struct {
    _Atomic uint64_t inode;
    int64_t modified_ns;
    char path[PATH_MAX];
} ArenaModule;

/* An instruction. That of a caller is the last byte of its call. */
typedef struct {
    uint64_t module : 16, offset : 48;
} ArenaFrame;

typedef struct {
    uint64_t most_bytes, last_bytes;
} ArenaStep;

/* A process, from its fork or exec to its exit or exec. Entry 0 is not used. */
typedef struct {
    char name[ARENA_NAME_BYTES];

    /* Of its heap. */
    uint64_t live_bytes, peak_bytes, peak_count, frees;
    uint32_t step_shift, step_count; /* a step lasts 2^STEP_SHIFT ns */
    ArenaStep timeline[ARENA_TIMELINE_STEPS];
} ArenaProcess;

/* A call stack of one process. Entry N, below ARENA_PROCESSES, takes what process N found no room for. */
typedef struct {
    uint64_t hash;
    uint32_t process, first_frame, depth; /* frames run from the innermost */
    bool cut;
    char leaf[ARENA_LEAF_BYTES]; /* the intercepted function, or "" */
    _Atomic uint64_t weight, count;

    /* Of the heap. While PEAK_COUNT is behind the process's, LIVE_BYTES have not changed since the peak and
     * stand for PEAK_BYTES. So a new peak costs one addition, and no pass over the stacks. */
    uint64_t live_bytes, peak_bytes, peak_count;
} ArenaStack;

typedef enum { LOCK_MUTEX, LOCK_RWLOCK, LOCK_SPINLOCK, LOCK_SEMAPHORE, LOCK_KINDS } LockKind;

/* Entry 0 takes the locks that found no room. */
typedef struct {
    uint64_t address;
    uint32_t process, kind, first_stack;
    ArenaFrame variable;                     /* with the linker's address for an offset; or zeros */
    _Atomic uint32_t tallies[ARENA_STRIPES]; /* threads count apart, so as not to fight for a cache line */
} ArenaLock;

typedef struct {
    _Atomic uint64_t total_ns, most_ns;
    _Atomic uint64_t buckets[ARENA_BUCKETS]; /* N counts from 2^N ns up to twice that; the ends are open */
} ArenaTimes;

/* Entry 0 belongs to lock 0. */
typedef struct {
    _Alignas(64) uint32_t lock;
    _Atomic uint64_t acquired, contended, failed;
    ArenaTimes hold, wait;
} ArenaTally;

typedef struct {
    uint64_t start_ns; /* on CLOCK_MONOTONIC */
    uint64_t setting;  /* from the engine, for the library to interpret */
    _Atomic uint64_t lost;
    /* The last entry taken from each array, or for frames how many; it may have run past the end. */
    _Atomic uint64_t last_module, last_process, last_stack, frame_count, last_lock, last_tally;
    _Atomic bool loaded;
    _Atomic bool awaited[ARENA_EXEC_SLOTS]; /* by pid: it called exec, and has not loaded the library since */

    _Atomic uint32_t stack_slots[ARENA_STACK_SLOTS], lock_slots[ARENA_LOCK_SLOTS];
    ArenaModule modules[ARENA_MODULES];
    ArenaProcess processes[ARENA_PROCESSES];
    ArenaStack stacks[ARENA_STACKS];
    ArenaFrame frames[ARENA_FRAMES];
    ArenaLock locks[ARENA_LOCKS];
    ArenaTally tallies[ARENA_TALLIES];
} Arena;
