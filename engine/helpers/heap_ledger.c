/* One mutex puts a process's allocations and frees in an order, without which its peak would not be exact.
 * The stack is unwound, which takes far longer, before the mutex is taken. */
#include "helpers/heap_ledger.h"

#include "helpers/clock.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>

enum { FIRST_CAPACITY = 1024, FIRST_STEP_SHIFT = 14 };

/* A hash table with linear probing, at most half full. All zeros is an empty one. */
typedef struct {
    pthread_mutex_t mutex;
    Block *blocks;
    size_t capacity, count;
} Ledger;

_Static_assert(sizeof(Ledger) <= PRELOAD_PRIVATE_BYTES, "a ledger fits in the private memory");

PER_THREAD unsigned ledger_pauses;
PER_THREAD uint64_t ledger_allocations;

static size_t home_of(const Ledger *ledger, uintptr_t address) {
    return preload_hash(0, address) & (ledger->capacity - 1);
}

/* The slot that holds ADDRESS, or the empty one where it belongs. */
static Block *find(const Ledger *ledger, uintptr_t address) {
    size_t slot = home_of(ledger, address);
    while (ledger->blocks[slot].address && ledger->blocks[slot].address != address)
        slot = (slot + 1) & (ledger->capacity - 1);
    return &ledger->blocks[slot];
}

static bool grow(Ledger *ledger) {
    int saved_errno = errno;
    Block *old = ledger->blocks;
    size_t old_capacity = ledger->capacity, capacity = old ? 2 * old_capacity : FIRST_CAPACITY;
    Block *blocks =
        mmap(NULL, capacity * sizeof(Block), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (blocks != MAP_FAILED) {
        madvise(blocks, capacity * sizeof(Block), MADV_DONTFORK);
        ledger->blocks = blocks;
        ledger->capacity = capacity;
        for (size_t i = 0; old && i < old_capacity; i++)
            if (old[i].address)
                *find(ledger, old[i].address) = old[i];
        if (old)
            munmap(old, old_capacity * sizeof(Block));
    }
    errno = saved_errno;
    return blocks != MAP_FAILED;
}

/* Moves later entries back into the gap, so that no tombstones pile up (Knuth, TAOCP 6.4, algorithm R). */
static void erase(Ledger *ledger, const Block *block) {
    size_t mask = ledger->capacity - 1, gap = block - ledger->blocks;
    for (size_t slot = (gap + 1) & mask; ledger->blocks[slot].address; slot = (slot + 1) & mask)
        if (((slot - home_of(ledger, ledger->blocks[slot].address)) & mask) >= ((slot - gap) & mask)) {
            ledger->blocks[gap] = ledger->blocks[slot];
            gap = slot;
        }
    ledger->blocks[gap].address = 0;
    ledger->count--;
}

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* Joins the steps in pairs. */
static void coarsen(ArenaProcess *process) {
    for (uint32_t i = 0; i < process->step_count; i++) {
        ArenaStep step = process->timeline[i], *pair = &process->timeline[i / 2];
        *pair = (ArenaStep){larger(step.most_bytes, i % 2 ? pair->most_bytes : 0), step.last_bytes};
    }
    process->step_count = (process->step_count + 1) / 2;
    process->step_shift++;
}

/* Extends the timeline to this moment, and returns its last step. */
static ArenaStep *current_step(ArenaProcess *process) {
    uint64_t elapsed_ns = monotonic_ns() - arena->start_ns;
    if (!process->step_shift)
        process->step_shift = FIRST_STEP_SHIFT;
    while (elapsed_ns >> process->step_shift >= ARENA_TIMELINE_STEPS)
        coarsen(process);
    while (process->step_count <= elapsed_ns >> process->step_shift)
        process->timeline[process->step_count++] = (ArenaStep){process->live_bytes, process->live_bytes};
    return &process->timeline[process->step_count - 1];
}

static void change_live(ArenaStack *stack, int64_t bytes) {
    ArenaProcess *process = &arena->processes[stack->process];
    ArenaStep *step = current_step(process);
    if (stack->peak_count != process->peak_count) {
        stack->peak_bytes = stack->live_bytes;
        stack->peak_count = process->peak_count;
    }
    stack->live_bytes += bytes;
    process->live_bytes += bytes;
    *step = (ArenaStep){larger(step->most_bytes, process->live_bytes), process->live_bytes};
    if (process->live_bytes > process->peak_bytes) {
        process->peak_bytes = process->live_bytes;
        process->peak_count++;
    }
}

static Block withdraw(Ledger *ledger, uintptr_t address) {
    Block *slot = ledger->count ? find(ledger, address) : NULL;
    if (!slot || !slot->address)
        return (Block){0};
    Block block = *slot;
    erase(ledger, slot);
    change_live(&arena->stacks[block.stack], -(int64_t)block.bytes);
    arena->processes[arena->stacks[block.stack].process].frees++;
    return block;
}

static void deposit(Ledger *ledger, Block block) {
    /* If the address is still here, its block was freed by a way that is not intercepted. */
    withdraw(ledger, block.address);
    if (ledger->count >= ledger->capacity / 2 && !grow(ledger)) {
        arena->lost++;
        return;
    }
    *find(ledger, block.address) = block;
    ledger->count++;
    change_live(&arena->stacks[block.stack], (int64_t)block.bytes);
}

/* The pause keeps a signal handler that allocates from waiting for its own thread. */
static Ledger *open_ledger(void) {
    Ledger *ledger = preload_private();
    ledger_pauses++;
    pthread_mutex_lock(&ledger->mutex);
    return ledger;
}

static void close_ledger(Ledger *ledger) {
    pthread_mutex_unlock(&ledger->mutex);
    ledger_pauses--;
}

void *ledger_allocate(void *address, size_t bytes, const char *function) {
    uint32_t process = address && !ledger_pauses ? preload_process() : 0;
    if (!process)
        return address;
    ArenaStack *stack = preload_stack(process, function);
    Ledger *ledger = open_ledger();
    stack->weight += bytes;
    stack->count++;
    deposit(ledger, (Block){(uintptr_t)address, bytes, stack - arena->stacks});
    close_ledger(ledger);
    ledger_allocations++;
    return address;
}

Block ledger_free(const void *address) {
    if (!address || ledger_pauses || !preload_process())
        return (Block){0};
    Ledger *ledger = open_ledger();
    Block block = withdraw(ledger, (uintptr_t)address);
    close_ledger(ledger);
    return block;
}

void ledger_restore(Block block) {
    if (!block.address)
        return;
    Ledger *ledger = open_ledger();
    deposit(ledger, block);
    arena->processes[preload_process()].frees--;
    close_ledger(ledger);
}
