#include "model/profile_ops.h"

#include <stdlib.h>
#include <string.h>

static int compare_frames(const void *a, const void *b, void *frames) {
    const Frame *first = (Frame *)frames + *(const uint32_t *)a;
    const Frame *second = (Frame *)frames + *(const uint32_t *)b;
    int order = strcmp(first->name, second->name);
    return order ? order : (int)first->kind - (int)second->kind;
}

/* The COUNT nodes above the root whose size is not 0, by name. Only the frames, which are few, are compared;
 * the nodes follow by a counting sort. */
static uint32_t *nodes_by_name(const Profile *profile, const uint32_t *sizes, uint32_t count) {
    g_autofree uint32_t *frames = g_new(uint32_t, profile->frame_count + 1);
    for (uint32_t i = 0; i < profile->frame_count; i++)
        frames[i] = i;
    qsort_r(frames, profile->frame_count, sizeof *frames, compare_frames, profile->frames);

    g_autofree uint32_t *ends = g_new0(uint32_t, profile->frame_count + 1);
    for (uint32_t i = 1; i < profile->node_count; i++)
        ends[profile->nodes[i].frame] += sizes[i] > 0;
    for (uint32_t i = 1; i < profile->frame_count; i++)
        ends[frames[i]] += ends[frames[i - 1]];

    uint32_t *nodes = g_new0(uint32_t, count + 1);
    for (uint32_t i = 1; i < profile->node_count; i++)
        if (sizes[i])
            nodes[--ends[profile->nodes[i].frame]] = i;
    return nodes;
}

/* For each node, how many visits after its parent it comes: one, and the subtrees of its earlier siblings. */
static uint32_t *offsets_from_parents(const Profile *profile, const uint32_t *sizes) {
    uint32_t count = sizes[PROFILE_ROOT] - 1;
    g_autofree uint32_t *sorted = nodes_by_name(profile, sizes, count);
    g_autofree uint32_t *taken = g_new0(uint32_t, profile->node_count);
    uint32_t *offsets = g_new0(uint32_t, profile->node_count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t node = sorted[i], parent = profile->nodes[node].parent;
        offsets[node] = 1 + taken[parent];
        taken[parent] += sizes[node];
    }
    return offsets;
}

Visit *profile_walk(const Profile *profile, const bool *kept) {
    g_autofree uint32_t *sizes = g_new0(uint32_t, profile->node_count);
    for (uint32_t i = profile->node_count - 1; i > PROFILE_ROOT; i--)
        if (!kept || kept[i])
            sizes[profile->nodes[i].parent] += ++sizes[i];
    sizes[PROFILE_ROOT]++;

    g_autofree uint32_t *positions = offsets_from_parents(profile, sizes);
    Visit *visits = g_new0(Visit, sizes[PROFILE_ROOT]);
    visits[0].size = sizes[PROFILE_ROOT];
    for (uint32_t i = 1; i < profile->node_count; i++) {
        if (!sizes[i])
            continue;
        uint32_t parent_position = positions[profile->nodes[i].parent];
        positions[i] += parent_position;
        visits[positions[i]] = (Visit){i, visits[parent_position].depth + 1, sizes[i]};
    }
    return visits;
}

Profile *profile_new_like(const Profile *model) {
    Profile *profile = profile_new(model->event, model->unit, model->factor);
    profile->origin = model->origin;
    profile->seed = model->seed;
    return profile;
}

/* Each frame keeps its index. */
static Profile *new_with_frames_of(const Profile *model) {
    Profile *profile = profile_new_like(model);
    for (const Frame *frame = model->frames; frame < model->frames + model->frame_count; frame++)
        profile_frame(profile, frame->name, frame->length, frame->kind);
    return profile;
}

Profile *profile_focus(const Profile *profile, const bool *chosen) {
    Profile *focused = new_with_frames_of(profile);
    g_autofree uint32_t *copies = g_new0(uint32_t, profile->node_count);
    for (uint32_t i = 1; i < profile->node_count; i++) {
        const StackNode *node = &profile->nodes[i];
        if (copies[node->parent] == PROFILE_ROOT && !chosen[node->frame])
            continue;
        copies[i] = profile_child(focused, copies[node->parent], node->frame);
        profile_add(focused, copies[i], node->weight, node->samples);
    }
    return focused;
}

/* Adds the stack that ends at LEAF to REVERSED, and returns the node at which it now ends. */
static uint32_t add_backwards(Profile *reversed, const Profile *profile, uint32_t leaf,
                              uint32_t most_frames) {
    static const char cut[] = "[cut]";
    uint32_t end = PROFILE_ROOT;
    for (uint32_t node = leaf, count = 0; node != PROFILE_ROOT; node = profile->nodes[node].parent) {
        if (count++ == most_frames)
            return profile_child(reversed, end, profile_frame(reversed, cut, strlen(cut), FRAME_NOTE));
        end = profile_child(reversed, end, profile->nodes[node].frame);
    }
    return end;
}

Profile *profile_reverse(const Profile *profile, const bool *chosen, uint32_t most_frames) {
    Profile *reversed = new_with_frames_of(profile);
    g_autofree uint32_t *leaves = g_new0(uint32_t, profile->node_count);
    for (uint32_t i = 0; i < profile->node_count; i++) {
        const StackNode *node = &profile->nodes[i];
        if (i != PROFILE_ROOT)
            leaves[i] = !chosen || chosen[node->frame] ? i : leaves[node->parent];
        if (node->weight == 0 || (chosen && leaves[i] == PROFILE_ROOT))
            continue;
        profile_add(reversed, add_backwards(reversed, profile, leaves[i], most_frames), node->weight,
                    node->samples);
    }
    return reversed;
}

uint32_t *profile_graft(Profile *into, const Profile *from, bool with_processes) {
    g_autofree uint32_t *frames = g_new0(uint32_t, from->frame_count + 1);
    for (uint32_t i = 0; i < from->frame_count; i++) {
        const Frame *frame = &from->frames[i];
        FrameKind kind = frame->kind == FRAME_INLINED ? FRAME_FUNCTION : frame->kind;
        frames[i] = profile_frame(into, frame->name, frame->length, kind);
    }
    uint32_t *copies = g_new0(uint32_t, from->node_count);
    for (uint32_t i = 1; i < from->node_count; i++) {
        const StackNode *node = &from->nodes[i];
        bool skipped = !with_processes && from->frames[node->frame].kind == FRAME_PROCESS;
        copies[i] =
            skipped ? copies[node->parent] : profile_child(into, copies[node->parent], frames[node->frame]);
    }
    return copies;
}
