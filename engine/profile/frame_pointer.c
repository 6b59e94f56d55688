/* The register points at a frame record: the caller's frame pointer, then a return address. So each pair of
 * words above the frame that needs it is tried. Unused locals may hold old records; the true one leads to the
 * root, and its return address follows a call of this very function, unless that call was indirect or a
 * tail call came between. */
#include "profile/frame_pointer.h"

enum { MOST_STEPS = 8192, LARGEST_FRAME_BYTES = 128 * 1024 };

typedef struct {
    bool rooted;
    const Site *first[3]; /* the innermost sites */
    const Site *last;
    Snapshot at_last;
} Walk;

static Walk walk_from(const Space *space, Snapshot snapshot, const Site *site) {
    Walk walk = {0};
    for (size_t steps = 0; site && steps < MOST_STEPS; steps++) {
        if (steps < G_N_ELEMENTS(walk.first))
            walk.first[steps] = site;
        walk.last = site;
        walk.at_last = snapshot;
        Step step = rule_step(site->rule, &snapshot);
        walk.rooted = step == STEP_ROOT;
        if (step != STEP_CALLER)
            break;
        site =
            space_site(space, snapshot.registers[architecture.program_counter] - !rule_is_signal(site->rule));
    }
    return walk;
}

static bool calls(const Site *caller, const Site *site) {
    return caller && caller->callee && site_is_callee(site, caller);
}

static bool may_call(const Site *caller, const Site *site) {
    return caller && (!caller->callee || site_is_callee(site, caller));
}

void frame_pointer_recover(const Space *space, Snapshot *snapshot) {
    Walk plain =
        walk_from(space, *snapshot, space_site(space, snapshot->registers[architecture.program_counter]));
    Snapshot trial = plain.at_last;
    if (plain.rooted || !plain.last || trial.registers[architecture.frame_pointer])
        return;
    uint64_t start = trial.registers[architecture.stack_pointer], found = 0;
    uint64_t end = MIN(start + LARGEST_FRAME_BYTES, snapshot->stack_address + snapshot->stack_bytes);
    for (uint64_t address = start; address < end; address += sizeof(uint64_t)) {
        trial.registers[architecture.frame_pointer] = address;
        Walk walk = walk_from(space, trial, plain.last);
        if (walk.rooted && calls(walk.first[1], plain.last)) {
            found = address;
            break;
        }
        if (walk.rooted && !found && may_call(walk.first[2], walk.first[1]))
            found = address;
    }
    snapshot->registers[architecture.frame_pointer] = found;
}
