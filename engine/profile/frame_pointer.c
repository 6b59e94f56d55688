/* The register points at a frame record: the caller's frame pointer, then a return address. So each pair of
 * words above the frame that needs it is tried. Unused locals may hold old records; the true one leads to the
 * root, or a long way, and its return address follows a call of this very function, unless that call was
 * indirect or a tail call came between. */
#include "profile/frame_pointer.h"

enum { NEAR_STEPS = 3, LONG_WAY_STEPS = 256, MOST_STEPS = 16384, LARGEST_FRAME_BYTES = 128 * 1024 };

typedef struct {
    bool sound;                    /* it reached the root, or took all the steps allowed */
    const Site *first[NEAR_STEPS]; /* the innermost sites */
    const Site *last;
    Snapshot at_last;
} Walk;

static Walk walk_from(const Space *space, Snapshot snapshot, const Site *site, size_t most_steps) {
    Walk walk = {0};
    for (size_t steps = 0; site && !walk.sound; steps++) {
        if (steps < NEAR_STEPS)
            walk.first[steps] = site;
        walk.last = site;
        walk.at_last = snapshot;
        Step step = rule_step(site->rule, &snapshot);
        walk.sound = step == STEP_ROOT || (step == STEP_CALLER && steps + 1 == most_steps);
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
    const Site *innermost = space_site(space, snapshot->registers[architecture.program_counter]);
    Walk plain = walk_from(space, *snapshot, innermost, MOST_STEPS);
    Snapshot trial = plain.at_last;
    if (plain.sound || !plain.last || trial.registers[architecture.frame_pointer])
        return;
    uint64_t start = trial.registers[architecture.stack_pointer], found = 0;
    uint64_t end = MIN(start + LARGEST_FRAME_BYTES, snapshot->stack_address + snapshot->stack_bytes);
    bool certain = false;
    for (uint64_t address = start; address < end && !certain; address += sizeof(uint64_t)) {
        trial.registers[architecture.frame_pointer] = address;
        Walk near = walk_from(space, trial, plain.last, NEAR_STEPS);
        bool named = calls(near.first[1], plain.last);
        if ((named || (!found && may_call(near.first[2], near.first[1]))) &&
            walk_from(space, trial, plain.last, LONG_WAY_STEPS).sound) {
            found = address;
            certain = named;
        }
    }
    snapshot->registers[architecture.frame_pointer] = found;
}
