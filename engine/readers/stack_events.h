/* The profiles of one file, one for each event, in the order in which they first appear. */
#pragma once

#include "model/profile.h"
#include "readers/slice.h"

enum { MOST_PROFILE_EVENTS = 256 };

typedef struct {
    struct {
        GString *name; /* as the file has it; empty if it has none */
        Value *value;
    } events[MOST_PROFILE_EVENTS];
    size_t count;
    bool overflowed;
} EventSet;

void event_set_clear(EventSet *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EventSet, event_set_clear)

/* Borrowed, or NULL. */
Profile *event_set_find(const EventSet *set, Slice name);
/* Takes PROFILE and lends it back. NULL if the set is full, and then event_set_choose fails. */
Profile *event_set_add(EventSet *set, Slice name, Profile *profile);
void event_set_remove_first(EventSet *set);

/* Adds the stacks of LATER, which was read from further on in the same file. */
void event_set_merge(EventSet *set, const EventSet *later);

/* NAME without perf's modifiers or bpftrace's sign: "cycles" for "cycles:ppp", "bytes" for "@bytes". */
char *event_plain_name(Slice name);

/* The profile that the option `event` names, or else the first. It has the others as fields, their names in
 * `other_events`, and `samples` if they were counted. Fails if INPUT had no stacks. */
Value *event_set_choose(EventSet *set, const Input *input, const Value *options, GError **error);

/* The node of the stack whose COUNT FRAMES run from the innermost outwards, on top of the node BASE. */
uint32_t stack_from_leaf(Profile *profile, uint32_t base, const uint32_t *frames, size_t count);
