#include "profile/unwind.h"

#include "profile/kernel.h"

/* More than the largest copy of a stack can hold, so that only a loop reaches it. */
enum { MOST_FRAMES = 8192 };

typedef struct {
    const Site *sites[MOST_FRAMES]; /* innermost first */
    uint64_t addresses[MOST_FRAMES];
    size_t count;
} Stack;

/* Returns whether the root was reached. FORCED, unless NULL, takes the place of each instruction's own rule.
 */
static bool walk(const Space *space, Snapshot snapshot, const Rule *forced, Stack *stack) {
    bool interrupted = true;
    for (stack->count = 0; stack->count < MOST_FRAMES;) {
        /* A return address may lie in the next function or inlined body; the byte before it is the call. */
        uint64_t address = snapshot.registers[architecture.program_counter] - !interrupted;
        const Site *site = space_site(space, address);
        if (!site)
            return false;
        stack->addresses[stack->count] = address;
        stack->sites[stack->count++] = site;
        const Rule *rule = forced ?: site->rule;
        Step step = rule_step(rule, &snapshot);
        if (step != STEP_CALLER)
            return step == STEP_ROOT;
        interrupted = rule_is_signal(rule);
    }
    return false;
}

/* Where the call names its target, that name is used: memcpy and memmove are one piece of code. If the
 * thread is in another function by now, the target left by a tail call, and gets its frame back. */
static uint32_t add_site(Profile *profile, uint32_t node, const Site *site, const Site *caller) {
    if (rule_is_signal(site->rule))
        return profile_named_child(profile, node, "[signal]", FRAME_NOTE);
    bool named_by_call = caller && caller->callee;
    if (named_by_call)
        node = profile_named_child(profile, node, caller->callee, FRAME_FUNCTION);
    if (!named_by_call || !site_is_callee(site, caller))
        node = profile_named_child(profile, node, site->function, FRAME_FUNCTION);
    for (char **name = site->inlined; name && *name; name++)
        node = profile_named_child(profile, node, *name, FRAME_INLINED);
    return node;
}

static uint32_t add_user_frames(Profile *profile, uint32_t node, const Stack *stack, JitMap *jit,
                                bool trust_callers) {
    bool refreshed = false;
    for (size_t i = stack->count; i-- > 0;) {
        const char *compiled = NULL;
        if (jit && !stack->sites[i]->address) {
            if (!refreshed)
                jit_map_refresh(jit);
            refreshed = true;
            compiled = jit_map_find(jit, stack->addresses[i]);
        }
        const Site *caller = trust_callers && i + 1 < stack->count ? stack->sites[i + 1] : NULL;
        node = compiled ? profile_named_child(profile, node, compiled, FRAME_JIT)
                        : add_site(profile, node, stack->sites[i], caller);
    }
    return node;
}

static uint32_t add_kernel_frames(Profile *profile, uint32_t node, KernelStack stack) {
    bool after_nameless = false;
    for (size_t i = stack.count; i-- > 0;) {
        const char *name = kernel_function(stack.addresses[i] - (i > 0));
        if (name || !after_nameless)
            node = profile_named_child(profile, node, name ?: "[kernel]", FRAME_KERNEL);
        after_nameless = !name;
    }
    return node;
}

uint32_t unwind_sample(Profile *profile, const Member *process, const Event *sample, Unwinding unwinding,
                       Hotspots *hotspots, bool *cut) {
    Stack stack;
    Rule *forced = unwinding == UNWIND_FRAME_POINTERS ? rule_from_frame_pointer()
                   : unwinding == UNWIND_NONE         ? rule_outermost()
                                                      : NULL;
    bool whole = walk(process->space, sample->sample, forced, &stack);
    g_clear_pointer(&forced, rule_free);
    /* A kernel thread has no user stack to lose, nor has a process in the middle of exec or exit. */
    bool only_kernel = !stack.count && sample->kernel.count;
    *cut = !whole && !only_kernel && unwinding == UNWIND_DWARF;
    if (hotspots)
        hotspots_count(hotspots, stack.sites, stack.count, 1);
    uint32_t node = profile_named_child(profile, PROFILE_ROOT, process->name, FRAME_PROCESS);
    if (*cut)
        node = profile_named_child(profile, node, "[cut]", FRAME_NOTE);
    if (!stack.count && !only_kernel)
        return profile_named_child(profile, node, "[unknown]", FRAME_NOTE);
    node = add_user_frames(profile, node, &stack, process->jit, unwinding == UNWIND_DWARF);
    KernelStack kernel = sample->kernel;
    if (unwinding == UNWIND_NONE)
        kernel.count = MIN(kernel.count, 1);
    return add_kernel_frames(profile, node, kernel);
}

uint32_t unwind_into(Profile *profile, const char *process_name, const Space *space, const Snapshot *snapshot,
                     bool *cut) {
    Member process = {.name = (char *)process_name, .space = (Space *)space};
    return unwind_sample(profile, &process, &(Event){.sample = *snapshot}, UNWIND_DWARF, NULL, cut);
}

const char *unwinding_method(Unwinding unwinding) {
    static const char *const methods[] = {"DWARF unwinding", "unwinding by frame pointers", "no unwinding"};
    return methods[unwinding];
}

uint32_t unwind_add_sites(Profile *profile, uint32_t node, const Site *const *sites, size_t count, bool cut) {
    if (cut)
        node = profile_named_child(profile, node, "[cut]", FRAME_NOTE);
    for (size_t i = count; i-- > 0;)
        node = add_site(profile, node, sites[i], i + 1 < count ? sites[i + 1] : NULL);
    return node;
}
