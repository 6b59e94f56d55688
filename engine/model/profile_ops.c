#include "model/profile_ops.h"

#include <stdlib.h>
#include <string.h>

static int compare_frames(const void *a, const void *b, void *frames) {
    const Frame *first = (Frame *)frames + *(const uint32_t *)a;
    const Frame *second = (Frame *)frames + *(const uint32_t *)b;
    int order = strcmp(first->name, second->name);
    return order ? order : (int)first->kind - (int)second->kind;
}

/* A node that a walk will visit. These are numbered in their order in the profile, and the root is 0. */
typedef struct {
    uint32_t node, frame, parent;
    uint32_t size;   /* of its subtree */
    uint32_t offset; /* how many visits after its parent it comes; in the end, after the root */
} Stop;

static Stop *list_stops(const Profile *profile, const bool *kept) {
    uint32_t count = 1;
    for (uint32_t i = 1; i < profile->node_count; i++)
        count += !kept || kept[i];
    Stop *stops = g_new(Stop, count);
    g_autofree uint32_t *numbers = g_new(uint32_t, profile->node_count);
    stops[0] = (Stop){.size = 1};
    numbers[PROFILE_ROOT] = 0;
    for (uint32_t i = 1, next = 1; i < profile->node_count; i++) {
        if (kept && !kept[i])
            continue;
        numbers[i] = next;
        stops[next++] =
            (Stop){i, profile->nodes[i].frame, numbers[profile->nodes[i].parent], .size = 1, .offset = 1};
    }
    for (uint32_t i = count - 1; i > 0; i--)
        stops[stops[i].parent].size += stops[i].size;
    return stops;
}

static bool has_siblings(const Stop *stops, uint32_t index) {
    return stops[stops[index].parent].size != stops[index].size + 1;
}

/* The stops that have siblings, by name, and then 0. Only the frames, which are few, are compared; the stops
 * follow by a counting sort. */
static uint32_t *stops_by_name(const Profile *profile, const Stop *stops) {
    g_autofree uint32_t *frames = g_new(uint32_t, profile->frame_count + 1);
    for (uint32_t i = 0; i < profile->frame_count; i++)
        frames[i] = i;
    qsort_r(frames, profile->frame_count, sizeof *frames, compare_frames, profile->frames);

    g_autofree uint32_t *ends = g_new0(uint32_t, profile->frame_count + 1);
    for (uint32_t i = 1; i < stops[0].size; i++)
        ends[stops[i].frame] += has_siblings(stops, i);
    for (uint32_t i = 1; i < profile->frame_count; i++)
        ends[frames[i]] += ends[frames[i - 1]];

    uint32_t *sorted = g_new0(uint32_t, stops[0].size);
    for (uint32_t i = 1; i < stops[0].size; i++)
        if (has_siblings(stops, i))
            sorted[--ends[stops[i].frame]] = i;
    return sorted;
}

/* Each stop comes after its parent and the subtrees of its earlier siblings. */
static void set_offsets(Stop *stops, const Profile *profile) {
    g_autofree uint32_t *sorted = stops_by_name(profile, stops);
    g_autofree uint32_t *taken = g_new0(uint32_t, stops[0].size);
    for (uint32_t i = 0; sorted[i]; i++) {
        Stop *stop = &stops[sorted[i]];
        stop->offset += taken[stop->parent];
        taken[stop->parent] += stop->size;
    }
}

Visit *profile_walk(const Profile *profile, const bool *kept) {
    g_autofree Stop *stops = list_stops(profile, kept);
    set_offsets(stops, profile);
    Visit *visits = g_new0(Visit, stops[0].size);
    visits[0].size = stops[0].size;
    for (Stop *stop = stops + 1; stop < stops + stops[0].size; stop++) {
        uint32_t parent_offset = stops[stop->parent].offset;
        stop->offset += parent_offset;
        visits[stop->offset] = (Visit){stop->node, visits[parent_offset].depth + 1, stop->size};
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

/* For each frame of OTHER, its index in PROFILE, to which it is added if it is new. */
static uint32_t *adopt_frames(Profile *profile, const Profile *other) {
    uint32_t *frames = g_new0(uint32_t, other->frame_count + 1);
    for (uint32_t i = 0; i < other->frame_count; i++)
        frames[i] =
            profile_frame(profile, other->frames[i].name, other->frames[i].length, other->frames[i].kind);
    return frames;
}

void profile_merge(Profile *profile, const Profile *other) {
    g_autofree uint32_t *frames = adopt_frames(profile, other);
    g_autofree uint32_t *copies = g_new0(uint32_t, other->node_count);
    for (uint32_t i = 0; i < other->node_count; i++) {
        const StackNode *node = &other->nodes[i];
        if (i != PROFILE_ROOT)
            copies[i] = profile_child(profile, copies[node->parent], frames[node->frame]);
        profile_add(profile, copies[i], node->weight, node->samples);
    }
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

static bool has_frames_of_kind(const Profile *profile, FrameKind kind) {
    for (uint32_t i = 0; i < profile->frame_count; i++)
        if (profile->frames[i].kind == kind)
            return true;
    return false;
}

Profile *profile_plain(const Profile *profile, bool with_processes) {
    if (!has_frames_of_kind(profile, FRAME_INLINED) &&
        (with_processes || !has_frames_of_kind(profile, FRAME_PROCESS)))
        return NULL;
    Profile *plain = profile_new_like(profile);
    g_autofree uint32_t *frames = g_new0(uint32_t, profile->frame_count);
    for (uint32_t i = 0; i < profile->frame_count; i++) {
        const Frame *frame = &profile->frames[i];
        FrameKind kind = frame->kind == FRAME_INLINED ? FRAME_FUNCTION : frame->kind;
        frames[i] = profile_frame(plain, frame->name, frame->length, kind);
    }
    g_autofree uint32_t *copies = g_new0(uint32_t, profile->node_count);
    for (uint32_t i = 0; i < profile->node_count; i++) {
        const StackNode *node = &profile->nodes[i];
        bool skipped =
            i == PROFILE_ROOT || (!with_processes && profile->frames[node->frame].kind == FRAME_PROCESS);
        copies[i] =
            skipped ? copies[node->parent] : profile_child(plain, copies[node->parent], frames[node->frame]);
        profile_add(plain, copies[i], node->weight, node->samples);
    }
    return plain;
}

uint32_t *profile_twins(const Profile *profile, const Profile *other) {
    g_autoptr(Profile) names = new_with_frames_of(other);
    g_autofree uint32_t *frames = adopt_frames(names, profile);
    uint32_t *twins = g_new(uint32_t, profile->node_count);
    twins[PROFILE_ROOT] = PROFILE_ROOT;
    for (uint32_t i = 1; i < profile->node_count; i++) {
        const StackNode *node = &profile->nodes[i];
        uint32_t parent = twins[node->parent];
        twins[i] = parent == PROFILE_NO_TWIN ? parent : profile_find_child(other, parent, frames[node->frame]) ?: PROFILE_NO_TWIN;
    }
    return twins;
}
