/* Other ways to go through a profile, and profiles made from profiles. Nothing here recurses. */
#pragma once

#include "model/profile.h"

typedef struct {
    uint32_t node;
    uint32_t depth; /* 0 for the root */
    uint32_t size;  /* how many visits its subtree takes, itself included */
} Visit;

/* The nodes depth first, with children in the order of their names. The first visit is to the root, so its
 * size is the length of the array, which the caller frees. KEPT is NULL for all nodes; otherwise it must be
 * true for the parent of each node for which it is true. */
Visit *profile_walk(const Profile *profile, const bool *kept);

/* A profile of the same event and unit, without stacks. */
Profile *profile_new_like(const Profile *model);

/* Adds the stacks of OTHER, whose weights are in the same units, to PROFILE. */
void profile_merge(Profile *profile, const Profile *other);

/* The stacks that have a frame for which CHOSEN[frame] is true, each starting at the outermost one. */
Profile *profile_focus(const Profile *profile, const bool *chosen);

/* Every stack from its leaf to its root. With CHOSEN, only the stacks that have such a frame, each from the
 * innermost one: the callers of those functions. Reversing shares no work between stacks, so each stops with
 * a "[cut]" note after MOST_FRAMES. */
Profile *profile_reverse(const Profile *profile, const bool *chosen, uint32_t most_frames);

/* A copy in which two builds can be compared: an inlined frame becomes a plain one, and process frames are
 * skipped unless WITH_PROCESSES. NULL if PROFILE is like that already. */
Profile *profile_plain(const Profile *profile, bool with_processes);

#define PROFILE_NO_TWIN UINT32_MAX

/* For each node of PROFILE, the node of OTHER that has the same stack, or PROFILE_NO_TWIN. The caller frees
 * the array. */
uint32_t *profile_twins(const Profile *profile, const Profile *other);
