#include "profile/unwind.h"

#include <string.h>

/* More than the largest copy of a stack can hold, so that only a loop reaches it. */
enum { MOST_FRAMES = 8192 };

typedef struct {
    const Site *sites[MOST_FRAMES]; /* innermost first */
    size_t count;
} Stack;

/* Returns whether the root was reached. */
static bool walk(const Space *space, Snapshot snapshot, Stack *stack) {
    bool interrupted = true;
    for (stack->count = 0; stack->count < MOST_FRAMES;) {
        /* A return address may lie in the next function or inlined body; the byte before it is the call. */
        const Site *site = space_site(space, snapshot.registers[architecture.program_counter] - !interrupted);
        if (!site)
            return false;
        stack->sites[stack->count++] = site;
        Step step = rule_step(site->rule, &snapshot);
        if (step != STEP_CALLER)
            return step == STEP_ROOT;
        interrupted = rule_is_signal(site->rule);
    }
    return false;
}

static uint32_t add_frame(Profile *profile, uint32_t node, const char *name, FrameKind kind) {
    return profile_child(profile, node, profile_frame(profile, name, strlen(name), kind));
}

/* Where the call names its target, that name is used: memcpy and memmove are one piece of code. If the
 * thread is in another function by now, the target left by a tail call, and gets its frame back. */
static uint32_t add_site(Profile *profile, uint32_t node, const Site *site, const Site *caller) {
    if (rule_is_signal(site->rule))
        return add_frame(profile, node, "[signal]", FRAME_NOTE);
    bool named_by_call = caller && caller->callee;
    if (named_by_call)
        node = add_frame(profile, node, caller->callee, FRAME_FUNCTION);
    if (!named_by_call || !site_is_callee(site, caller))
        node = add_frame(profile, node, site->function, FRAME_FUNCTION);
    for (char **name = site->inlined; name && *name; name++)
        node = add_frame(profile, node, *name, FRAME_INLINED);
    return node;
}

uint32_t unwind_into(Profile *profile, const char *process_name, const Space *space, const Snapshot *snapshot,
                     Hotspots *hotspots, bool *cut) {
    Stack stack;
    *cut = !walk(space, *snapshot, &stack);
    if (hotspots)
        hotspots_count(hotspots, stack.sites, stack.count);
    uint32_t node = add_frame(profile, PROFILE_ROOT, process_name, FRAME_PROCESS);
    if (*cut)
        node = add_frame(profile, node, "[cut]", FRAME_NOTE);
    if (!stack.count)
        return add_frame(profile, node, "[unknown]", FRAME_NOTE);
    for (size_t i = stack.count; i-- > 0;)
        node = add_site(profile, node, stack.sites[i], i + 1 < stack.count ? stack.sites[i + 1] : NULL);
    return node;
}
