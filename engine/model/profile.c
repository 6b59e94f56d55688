/* Frames and nodes are found through open-addressed tables, which are kept at most half full. A frame's slot
 * holds its index plus one. A node that directly follows its parent is found there, and takes no slot: a new
 * stack is a run of such nodes, so the table grows with the stacks and not with their depth. */
#include "model/profile.h"

#include "base/memory.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_CAPACITY = 256 };

/* Repeats its node's key, since each look at the nodes would miss the cache. NODE is 0 in an empty slot. */
struct Branch {
    uint32_t parent, frame, node;
};

static uint64_t hash_node(uint32_t parent, uint32_t frame) {
    return ((((uint64_t)parent << 32) | frame) * UINT64_C(0x9E3779B97F4A7C15)) >> 32;
}

static uint32_t *frame_slot(const Profile *profile, const char *name, size_t length, FrameKind kind) {
    for (size_t at = XXH3_64bits(name, length);; at++) {
        uint32_t *slot = &profile->frame_slots[at & (profile->frame_capacity - 1)];
        if (!*slot)
            return slot;
        const Frame *frame = &profile->frames[*slot - 1];
        if (frame->length == length && frame->kind == kind && memcmp(frame->name, name, length) == 0)
            return slot;
    }
}

static Branch *branch_slot(const Profile *profile, uint32_t parent, uint32_t frame) {
    for (size_t at = hash_node(parent, frame);; at++) {
        Branch *slot = &profile->branches[at & (profile->branch_capacity - 1)];
        if (!slot->node || (slot->parent == parent && slot->frame == frame))
            return slot;
    }
}

static void grow_frames(Profile *profile) {
    profile->frame_capacity = MAX(FIRST_CAPACITY, 2 * profile->frame_capacity);
    g_free(profile->frame_slots);
    profile->frame_slots = g_new0(uint32_t, profile->frame_capacity);
    profile->frames = g_renew(Frame, profile->frames, profile->frame_capacity / 2);
    for (uint32_t i = 0; i < profile->frame_count; i++)
        *frame_slot(profile, profile->frames[i].name, profile->frames[i].length, profile->frames[i].kind) =
            i + 1;
}

static void grow_branches(Profile *profile) {
    g_autofree Branch *old = profile->branches;
    size_t old_capacity = profile->branch_capacity;
    profile->branch_capacity = MAX(FIRST_CAPACITY, 2 * old_capacity);
    profile->branches = memory_table_new(profile->branch_capacity * sizeof(Branch));
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].node)
            *branch_slot(profile, old[i].parent, old[i].frame) = old[i];
}

static uint32_t append_node(Profile *profile, uint32_t parent, uint32_t frame) {
    if (profile->node_count == profile->node_room) {
        profile->node_room = MAX(FIRST_CAPACITY, 2 * profile->node_room);
        profile->nodes = memory_table_grow(profile->nodes, profile->node_room * sizeof(StackNode));
    }
    profile->nodes[profile->node_count] = (StackNode){.parent = parent, .frame = frame};
    return profile->node_count++;
}

Profile *profile_new(const char *event, Unit unit, double factor) {
    Profile *profile = g_new(Profile, 1);
    *profile = (Profile){unit, factor, g_intern_string(event), .names = g_string_chunk_new(1 << 14)};
    profile->draws = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    grow_frames(profile);
    grow_branches(profile);
    append_node(profile, PROFILE_ROOT, 0);
    return profile;
}

void profile_free(Profile *profile) {
    g_hash_table_unref(profile->draws);
    g_free(profile->frames);
    g_free(profile->nodes);
    g_free(profile->frame_slots);
    g_free(profile->branches);
    g_string_chunk_free(profile->names);
    g_free(profile);
}

uint32_t profile_frame(Profile *profile, const char *name, size_t length, FrameKind kind) {
    if (profile->frame_count == profile->frame_capacity / 2)
        grow_frames(profile);
    uint32_t *slot = frame_slot(profile, name, length, kind);
    if (!*slot) {
        const char *copy = g_string_chunk_insert_len(profile->names, name, length);
        profile->frames[profile->frame_count] = (Frame){copy, length, kind};
        *slot = ++profile->frame_count;
    }
    return *slot - 1;
}

static bool follows(const Profile *profile, uint32_t parent, uint32_t frame) {
    uint32_t next = parent + 1;
    return next < profile->node_count && profile->nodes[next].parent == parent &&
           profile->nodes[next].frame == frame;
}

uint32_t profile_child(Profile *profile, uint32_t parent, uint32_t frame) {
    if (parent + 1 == profile->node_count)
        return append_node(profile, parent, frame);
    __builtin_prefetch(&profile->branches[hash_node(parent, frame) & (profile->branch_capacity - 1)]);
    if (follows(profile, parent, frame))
        return parent + 1;
    if (profile->branch_count == profile->branch_capacity / 2)
        grow_branches(profile);
    Branch *slot = branch_slot(profile, parent, frame);
    if (!slot->node) {
        *slot = (Branch){parent, frame, append_node(profile, parent, frame)};
        profile->branch_count++;
    }
    return slot->node;
}

uint32_t profile_named_child(Profile *profile, uint32_t parent, const char *name, FrameKind kind) {
    return profile_child(profile, parent, profile_frame(profile, name, strlen(name), kind));
}

uint32_t profile_find_child(const Profile *profile, uint32_t parent, uint32_t frame) {
    return follows(profile, parent, frame) ? parent + 1 : branch_slot(profile, parent, frame)->node;
}

static void tally_add(Tally *tally, double weight, double samples) {
    tally->weight += weight;
    tally->samples += samples;
}

void profile_add(Profile *profile, uint32_t node, double weight, double samples) {
    profile->nodes[node].weight += weight;
    profile->nodes[node].samples += samples;
    tally_add(&profile->total, weight, samples);
}

Tally profile_total(const Profile *profile) {
    return profile->total;
}

Tally profile_tally(const Profile *profile, const bool *chosen) {
    Tally tally = {0};
    g_autofree bool *inside = g_new0(bool, profile->node_count);
    for (uint32_t i = 1; i < profile->node_count; i++) {
        const StackNode *node = &profile->nodes[i];
        inside[i] = inside[node->parent] || chosen[node->frame];
        if (inside[i])
            tally_add(&tally, node->weight, node->samples);
    }
    return tally;
}

Tally *profile_inclusive(const Profile *profile) {
    Tally *tallies = g_new0(Tally, profile->node_count);
    for (uint32_t i = profile->node_count; i-- > 0;) {
        const StackNode *node = &profile->nodes[i];
        tally_add(&tallies[i], node->weight, node->samples);
        if (i != PROFILE_ROOT)
            tally_add(&tallies[node->parent], tallies[i].weight, tallies[i].samples);
    }
    return tallies;
}

bool *profile_match(const Profile *profile, const char *pattern) {
    g_autofree bool *chosen = g_new0(bool, profile->frame_count);
    bool any = false;
    /* A whole name comes first, so that "operator*" means that operator where there is one. */
    for (uint32_t i = 0; i < profile->frame_count; i++)
        any |= chosen[i] = g_str_equal(profile->frames[i].name, pattern);
    if (!any) {
        g_autoptr(GPatternSpec) glob = g_pattern_spec_new(pattern);
        for (uint32_t i = 0; i < profile->frame_count; i++)
            any |= chosen[i] = g_utf8_validate(profile->frames[i].name, -1, NULL) &&
                               g_pattern_spec_match_string(glob, profile->frames[i].name);
    }
    return any ? g_steal_pointer(&chosen) : NULL;
}
