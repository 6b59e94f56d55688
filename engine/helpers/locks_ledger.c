#include "helpers/locks_ledger.h"

#include "helpers/clock.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

enum { MOST_HELD = 64 };

typedef struct {
    const volatile void *lock;
    ArenaTally *tally;
    uint64_t since_ns;
    uint32_t depth; /* above 1 if it was taken recursively */
} Hold;

static PER_THREAD Hold holds[MOST_HELD]; /* oldest first */
static PER_THREAD uint32_t hold_count, thread_number;
static PER_THREAD uint32_t holder; /* the process whose holds they are, which a fork changes */
/* Keeps out a signal handler that posts a semaphore while HOLDS change, and the unwinder's own mutex. */
static PER_THREAD volatile bool busy;
static _Atomic uint32_t thread_count;

static void set_busy(bool value) {
    atomic_signal_fence(memory_order_seq_cst);
    busy = value;
    atomic_signal_fence(memory_order_seq_cst);
}

static ArenaStack *stack_of(uint32_t process, const char *function) {
    set_busy(true);
    ArenaStack *stack = preload_stack(process, function);
    set_busy(false);
    return stack;
}

static ArenaFrame variable_at(uintptr_t address) {
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) != 0)
        return (ArenaFrame){0};
    return (ArenaFrame){preload_locate((uintptr_t)found.dlfo_map_start).module,
                        address - found.dlfo_link_map->l_addr};
}

static uint32_t add_lock(uint32_t process, uintptr_t address, LockKind kind, const char *function) {
    uint32_t entry = preload_take(&arena->last_lock, ARENA_LOCKS);
    if (entry)
        arena->locks[entry] = (ArenaLock){.address = address,
                                          .process = process,
                                          .kind = kind,
                                          .first_stack = stack_of(process, function) - arena->stacks,
                                          .variable = variable_at(address)};
    return entry;
}

/* 0 if there is no room. */
static uint32_t find_lock(uint32_t process, uintptr_t address, LockKind kind, const char *function) {
    uint32_t fresh = 0;
    for (uint64_t probe = preload_hash(preload_hash(0, process), address);; probe++) {
        _Atomic uint32_t *slot = &arena->lock_slots[probe % ARENA_LOCK_SLOTS];
        uint32_t entry = *slot;
        if (!entry) {
            fresh = fresh ? fresh : add_lock(process, address, kind, function);
            if (!fresh || atomic_compare_exchange_strong(slot, &entry, fresh))
                return fresh;
        }
        const ArenaLock *lock = &arena->locks[entry];
        if (lock->address == address && lock->process == process && lock->kind == kind)
            return entry;
    }
}

static ArenaTally *tally_of(uint32_t lock) {
    if (!thread_number)
        thread_number = ++thread_count;
    _Atomic uint32_t *stripe = &arena->locks[lock].tallies[thread_number % ARENA_STRIPES];
    uint32_t entry = *stripe;
    if (!entry && lock && (entry = preload_take(&arena->last_tally, ARENA_TALLIES))) {
        arena->tallies[entry].lock = lock;
        *stripe = entry;
    }
    if (!entry)
        arena->lost++;
    return &arena->tallies[entry];
}

static void count_time(ArenaTimes *times, uint64_t ns) {
    unsigned bucket = 63 - __builtin_clzll(ns | 1);
    times->buckets[bucket < ARENA_BUCKETS ? bucket : ARENA_BUCKETS - 1]++;
    times->total_ns += ns;
    for (uint64_t most = times->most_ns; ns > most;)
        if (atomic_compare_exchange_weak(&times->most_ns, &most, ns))
            break;
}

static uint32_t current_process(void) {
    uint32_t process = busy ? 0 : preload_process();
    if (process && process != holder) {
        holder = process;
        hold_count = 0;
    }
    return process;
}

static Hold *find_hold(const volatile void *lock) {
    for (uint32_t i = hold_count; i-- > 0;)
        if (holds[i].lock == lock)
            return &holds[i];
    return NULL;
}

static void drop_hold(Hold *hold) {
    if (hold != &holds[--hold_count])
        memmove(hold, hold + 1, (&holds[hold_count] - hold) * sizeof *hold);
}

static bool is_semaphore(const ArenaTally *tally) {
    return arena->locks[tally->lock].kind == LOCK_SEMAPHORE;
}

/* A semaphore that signals between threads is never posted by its taker, and so is never held. */
static void begin_hold(const volatile void *lock, ArenaTally *tally, uint64_t now_ns) {
    Hold *hold = find_hold(lock);
    if (hold && !is_semaphore(tally)) {
        hold->depth++;
        return;
    }
    if (!hold && hold_count == MOST_HELD) {
        arena->lost += !is_semaphore(holds[0].tally);
        drop_hold(&holds[0]);
    }
    *(hold ? hold : &holds[hold_count++]) = (Hold){lock, tally, now_ns, 1};
}

Attempt attempt_begin(const volatile void *lock, LockKind kind, const char *function) {
    uint32_t process = current_process();
    return (Attempt){.lock = lock,
                     .function = function,
                     .tally = process ? tally_of(find_lock(process, (uintptr_t)lock, kind, function)) : NULL};
}

void attempt_wait(Attempt *attempt) {
    if (attempt->tally) {
        attempt->waiting_since_ns = monotonic_ns();
        attempt->stack = stack_of(holder, attempt->function);
    }
}

void attempt_end(const Attempt *attempt, AttemptEnd end) {
    ArenaTally *tally = attempt->tally;
    if (!tally || end == ATTEMPT_INVALID)
        return;
    uint64_t now_ns = monotonic_ns();
    if (attempt->stack) {
        attempt->stack->weight += now_ns - attempt->waiting_since_ns;
        attempt->stack->count++;
        count_time(&tally->wait, now_ns - attempt->waiting_since_ns);
    }
    if (end == ATTEMPT_FAILED) {
        tally->failed++;
        return;
    }
    tally->acquired++;
    if (attempt->stack)
        tally->contended++;
    set_busy(true);
    begin_hold(attempt->lock, tally, now_ns);
    set_busy(false);
}

Release release_begin(const volatile void *lock) {
    Release release = {0};
    if (!current_process())
        return release;
    set_busy(true);
    Hold *hold = find_hold(lock);
    if (hold && !--hold->depth) {
        release = (Release){hold->tally, monotonic_ns() - hold->since_ns};
        drop_hold(hold);
    }
    set_busy(false);
    return release;
}

void release_end(Release release) {
    if (release.tally)
        count_time(&release.tally->hold, release.held_ns);
}

void release_undo(const volatile void *lock, Release release) {
    if (!current_process())
        return;
    set_busy(true);
    Hold *recursive = find_hold(lock);
    if (recursive)
        recursive->depth++;
    else if (release.tally)
        begin_hold(lock, release.tally, monotonic_ns());
    set_busy(false);
}
