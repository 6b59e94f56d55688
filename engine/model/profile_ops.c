#include "model/profile_ops.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static int compare_frames(const void *a, const void *b, void *frames) {
    const Frame *first = (Frame *)frames + *(const uint32_t *)a;
    const Frame *second = (Frame *)frames + *(const uint32_t *)b;
    int order = strcmp(first->name, second->name);
    return order ? order : (int)first->kind - (int)second->kind;
}

/* Either is PROFILE_ROOT where there is none. */
typedef struct {
    uint32_t child, sibling;
} Links;

static const uint32_t SEVERAL_CHILDREN = UINT32_MAX;

static void push_link(Links *links, uint32_t *list, uint32_t node) {
    links[node].sibling = *list == SEVERAL_CHILDREN ? PROFILE_ROOT : *list;
    *list = node;
}

/* Links each only child to its parent, and lists the other nodes under their frames, in NAMESAKES. Returns
 * how many nodes are kept. */
static uint32_t link_only_children(Links *links, uint32_t *namesakes, const Profile *profile,
                                   const bool *kept) {
    uint32_t count = 1;
    for (uint32_t i = 1; i < profile->node_count; i++) {
        if (kept && !kept[i])
            continue;
        count++;
        uint32_t *child = &links[profile->nodes[i].parent].child, elder = *child;
        *child = elder ? SEVERAL_CHILDREN : i;
        if (elder && elder != SEVERAL_CHILDREN)
            push_link(links, &namesakes[profile->nodes[elder].frame], elder);
        if (elder)
            push_link(links, &namesakes[profile->nodes[i].frame], i);
    }
    return count;
}

/* Only the frames, which are few, are sorted. Going from the last name, each node goes before its siblings.
 */
static void link_by_name(Links *links, uint32_t *namesakes, const Profile *profile) {
    g_autofree uint32_t *frames = g_new(uint32_t, profile->frame_count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < profile->frame_count; i++)
        if (namesakes[i])
            frames[count++] = i;
    qsort_r(frames, count, sizeof *frames, compare_frames, profile->frames);
    while (count--)
        for (uint32_t node = namesakes[frames[count]], next; node; node = next) {
            next = links[node].sibling;
            push_link(links, &links[profile->nodes[node].parent].child, node);
        }
}

Visit *profile_walk(const Profile *profile, const bool *kept) {
    g_autofree Links *links = memory_table_new(profile->node_count * sizeof *links);
    g_autofree uint32_t *namesakes = g_new0(uint32_t, profile->frame_count + 1);
    uint32_t count = link_only_children(links, namesakes, profile, kept);
    link_by_name(links, namesakes, profile);

    Visit *visits = memory_table_new(count * sizeof *visits);
    /* Until a visit is over, its size holds the place of its parent's. */
    for (uint32_t i = 0, node = PROFILE_ROOT, depth = 0, open = 0; i < count; i++) {
        visits[i] = (Visit){node, depth++, .size = open};
        open = i;
        __builtin_prefetch(&links[links[node].sibling]);
        for (node = links[node].child; !node && depth; depth--) {
            Visit *over = &visits[open];
            uint32_t parent = over->size;
            over->size = i + 1 - open;
            node = links[over->node].sibling;
            open = parent;
        }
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
        if (node->weight || node->samples)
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
