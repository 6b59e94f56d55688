/* Captures stacks and keeps each once. The unwinder is a private copy of libgcc's, with which no JIT compiler
 * registers frames, so it finds its tables through _dl_find_object alone and never takes a lock. */
#include "helpers/preload.h"

#include <string.h>
#include <unwind.h>

/* The linker's names for the two ends of this library's code. */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char __etext[] __attribute__((visibility("hidden")));

typedef struct {
    ArenaFrame frames[ARENA_DEPTH];
    uint32_t depth;
    uint64_t hash;
    bool in_handler, reached_root;
} Walk;

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *data) {
    Walk *walk = data;
    int interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    walk->reached_root = !address;
    if (!address || walk->depth == ARENA_DEPTH)
        return _URC_END_OF_STACK;
    walk->in_handler &= !interrupted;
    if (walk->in_handler || (address >= (uintptr_t)__ehdr_start && address < (uintptr_t)__etext))
        return _URC_NO_REASON;
    /* A return address may lie in the next function or inlined body; the byte before it is the call. */
    ArenaFrame frame = preload_locate(address - !interrupted);
    walk->frames[walk->depth++] = frame;
    walk->hash = preload_hash(walk->hash, (uint64_t)frame.module << 48 | frame.offset);
    return _URC_NO_REASON;
}

static bool is_same(const ArenaStack *stack, uint32_t process, const Walk *walk) {
    return stack->hash == walk->hash && stack->process == process && stack->depth == walk->depth &&
           memcmp(&arena->frames[stack->first_frame], walk->frames, walk->depth * sizeof(ArenaFrame)) == 0;
}

/* 0 if there is no room. */
static uint32_t store(uint32_t process, const Walk *walk, const char *leaf) {
    uint64_t first_frame = atomic_fetch_add(&arena->frame_count, walk->depth);
    uint32_t entry =
        first_frame + walk->depth <= ARENA_FRAMES ? preload_take(&arena->last_stack, ARENA_STACKS) : 0;
    if (!entry)
        return 0;
    memcpy(&arena->frames[first_frame], walk->frames, walk->depth * sizeof(ArenaFrame));
    ArenaStack *stack = &arena->stacks[entry];
    *stack = (ArenaStack){.hash = walk->hash,
                          .process = process,
                          .first_frame = (uint32_t)first_frame,
                          .depth = walk->depth,
                          .cut = !walk->reached_root};
    if (leaf)
        memcpy(stack->leaf, leaf, strnlen(leaf, sizeof stack->leaf - 1));
    return entry;
}

ArenaStack *preload_stack(uint32_t process, const char *leaf) {
    Walk walk;
    walk.depth = 0;
    walk.hash = preload_hash(process, (uintptr_t)leaf);
    walk.in_handler = !leaf;
    walk.reached_root = false;
    _Unwind_Backtrace(visit, &walk);

    uint32_t fresh = 0;
    for (uint64_t probe = walk.hash;; probe++) {
        _Atomic uint32_t *slot = &arena->stack_slots[probe % ARENA_STACK_SLOTS];
        uint32_t entry = *slot;
        if (!entry) {
            fresh = fresh ? fresh : store(process, &walk, leaf);
            if (!fresh)
                break;
            if (atomic_compare_exchange_strong(slot, &entry, fresh))
                return &arena->stacks[fresh];
        }
        if (is_same(&arena->stacks[entry], process, &walk))
            return &arena->stacks[entry];
    }
    arena->lost++;
    arena->stacks[process].process = process;
    return &arena->stacks[process];
}
