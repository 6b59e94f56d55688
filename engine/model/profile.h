/* A profile: weighted call stacks, kept as a tree in flat arrays. Node 0 is the root and has no frame, and a
 * parent always comes before its children, so one pass forwards or backwards visits the tree in order and
 * nothing needs to recurse. */
#pragma once

#include "model/value.h"

typedef enum {
    FRAME_FUNCTION,
    FRAME_INLINED,
    FRAME_KERNEL,
    FRAME_JIT,
    FRAME_PROCESS, /* the name of a process or thread, at the base of a stack */
    FRAME_NOTE,    /* not code: "[unknown]", "[cut]", what a thread waited for */
    FRAME_KINDS,
} FrameKind;

typedef struct {
    const char *name; /* as it was given; clean it before showing it */
    uint32_t length;
    FrameKind kind;
} Frame;

typedef struct {
    uint32_t parent;
    uint32_t frame;
    double weight;  /* of the stacks that end here, in the units of the source */
    double samples; /* how many they were; 0 throughout if the weights are exact or the count is not known */
} StackNode;

typedef struct {
    double weight, samples;
} Tally;

enum { PROFILE_ROOT = 0 };

typedef struct Branch Branch;

/* Read the members freely; add frames, nodes and weights only through the functions. */
struct Profile {
    Unit unit;
    double factor;      /* a weight times this is in base units */
    const char *event;  /* interned: what the weights measure, such as "CPU time" */
    const char *origin; /* interned or NULL, as a Quantity's */
    uint64_t seed;      /* of the replicates of its shares */
    GHashTable *draws;  /* from a name to REPLICATES numbers that its shares need again; they fill it */
    Frame *frames;
    uint32_t frame_count;
    StackNode *nodes;
    uint32_t node_count;

    uint32_t *frame_slots;
    Branch *branches;
    size_t frame_capacity, branch_capacity, branch_count;
    Tally total;
    size_t node_room;
    GStringChunk *names;
};

Profile *profile_new(const char *event, Unit unit, double factor);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* The index of that frame or node, which is added if it is new. Adding may move the arrays. */
uint32_t profile_frame(Profile *profile, const char *name, size_t length, FrameKind kind);
uint32_t profile_child(Profile *profile, uint32_t parent, uint32_t frame);
/* Both at once, for a NAME that ends with a NUL. */
uint32_t profile_named_child(Profile *profile, uint32_t parent, const char *name, FrameKind kind);
/* The child, or PROFILE_ROOT if there is none. */
uint32_t profile_find_child(const Profile *profile, uint32_t parent, uint32_t frame);
/* Counts stacks that end at NODE. */
void profile_add(Profile *profile, uint32_t node, double weight, double samples);

Tally profile_total(const Profile *profile);
/* Of the stacks that have a frame for which CHOSEN[frame] is true, each counted once. */
Tally profile_tally(const Profile *profile, const bool *chosen);
/* For each node, the tally of its stacks and of all above it. The caller frees the array. */
Tally *profile_inclusive(const Profile *profile);
/* For each frame, whether its name is PATTERN or matches it as a glob; NULL if none does. */
bool *profile_match(const Profile *profile, const char *pattern);
