#include "draw/flame_layout.h"

#include "base/text.h"
#include "model/profile_ops.h"

#include <math.h>
#include <string.h>

/* A reversed stack may be cut where eight pictures' height of it has been shown. */
enum { MOST_REVERSED_FRAMES = 8 * FLAME_MOST_ROWS };

/* A tree of stacks, and for each of its nodes the inclusive weights to show. */
typedef struct {
    const char *name;
    const Profile *stacks;
    const Tally *now;     /* NULL for the stacks that vanished */
    const double *before; /* NULL without a base */
} Tree;

static double weight_at(const Tree *tree, uint32_t node) {
    g_assert(tree->now || tree->before);
    return tree->now ? tree->now[node].weight : tree->before[node];
}

/* The leading bits of a positive float rise with it, by 16 classes to a doubling. */
enum { CLASS_SHIFT = 19, WEIGHT_CLASSES = 1 << (31 - CLASS_SHIFT) };

static uint32_t weight_class(double weight) {
    union {
        float number;
        uint32_t bits;
    } single = {(float)weight};
    return single.bits >> CLASS_SHIFT;
}

/* Marks the nodes that have any weight, or the heaviest if there are too many. A histogram finds the lightest
 * class that fits, of which the earliest nodes are taken; so a parent, being no lighter and no later than its
 * child, is always taken with it. */
static bool *heaviest_nodes(const Tree *tree, bool *pruned) {
    uint32_t counts[WEIGHT_CLASSES] = {0};
    for (uint32_t i = 0; i < tree->stacks->node_count; i++)
        if (weight_at(tree, i) > 0)
            counts[weight_class(weight_at(tree, i))]++;
    uint32_t lightest = WEIGHT_CLASSES - 1, room = FLAME_MOST_BOXES;
    while (lightest > 0 && counts[lightest] <= room)
        room -= counts[lightest--];
    *pruned |= counts[lightest] > room;

    bool *kept = g_new0(bool, tree->stacks->node_count);
    for (uint32_t i = 0; i < tree->stacks->node_count; i++) {
        if (!(weight_at(tree, i) > 0))
            continue;
        uint32_t class = weight_class(weight_at(tree, i));
        kept[i] = class > lightest || (class == lightest && room > 0);
        room -= kept[i] && class == lightest;
    }
    return kept;
}

static uint32_t add_frame(FlameLayout *layout, Frame frame) {
    frame.name = text_clean(frame.name, frame.length);
    frame.length = strlen(frame.name);
    return g_array_append_val(layout->frames, frame)->len - 1;
}

static void add_tree(FlameLayout *layout, const Tree *tree) {
    if (!(weight_at(tree, PROFILE_ROOT) > 0))
        return;
    g_autofree bool *kept = heaviest_nodes(tree, &layout->pruned);
    g_autofree Visit *visits = profile_walk(tree->stacks, kept);
    /* The root's frame is added first, so 0 is free to mean "not yet". */
    uint32_t root_frame = add_frame(layout, (Frame){tree->name, strlen(tree->name), FRAME_PROCESS});
    g_autofree uint32_t *copies = g_new0(uint32_t, tree->stacks->frame_count + 1);
    size_t first = layout->boxes->len;
    FlameBox *boxes = (FlameBox *)g_array_set_size(layout->boxes, first + visits[0].size)->data + first;
    for (uint32_t i = 0; i < visits[0].size; i++) {
        uint32_t node = visits[i].node, frame = tree->stacks->nodes[node].frame;
        if (i > 0 && !copies[frame])
            copies[frame] = add_frame(layout, tree->stacks->frames[frame]);
        boxes[i] = (FlameBox){.depth = visits[i].depth,
                              .frame = i > 0 ? copies[frame] : root_frame,
                              .tally = tree->now ? tree->now[node] : (Tally){0},
                              .before = tree->before ? tree->before[node] : 0};
    }
    layout->width += flame_box_width(layout, boxes);
}

static void add_profile(FlameLayout *layout, const Profile *profile) {
    g_autofree Tally *now = profile_inclusive(profile);
    add_tree(layout, &(Tree){"all", profile, now, NULL});
}

/* Whether B names every process that A does. */
static bool has_processes_of(const Profile *b, const Profile *a) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < b->frame_count; i++)
        if (b->frames[i].kind == FRAME_PROCESS)
            g_hash_table_add(names, (char *)b->frames[i].name);
    for (uint32_t i = 0; i < a->frame_count; i++)
        if (a->frames[i].kind == FRAME_PROCESS && !g_hash_table_contains(names, a->frames[i].name))
            return false;
    return true;
}

static void make_inclusive(double *weights, const Profile *stacks) {
    for (uint32_t i = stacks->node_count - 1; i > PROFILE_ROOT; i--)
        weights[stacks->nodes[i].parent] += weights[i];
}

static void add_comparison(FlameLayout *layout, const Profile *profile, const Profile *base) {
    /* Under their process frames, ./slow and ./fast would have no stack in common. */
    bool with_processes = has_processes_of(profile, base) && has_processes_of(base, profile);
    g_autoptr(Profile) both = profile_new_like(profile);
    g_autofree uint32_t *from_profile = profile_graft(both, profile, with_processes);
    g_autofree uint32_t *from_base = profile_graft(both, base, with_processes);
    for (uint32_t i = 0; i < profile->node_count; i++)
        profile_add(both, from_profile[i], profile->nodes[i].weight, profile->nodes[i].samples);

    g_autofree Tally *now = profile_inclusive(both);
    g_autofree double *before = g_new0(double, both->node_count);
    g_autofree double *vanished = g_new0(double, both->node_count);
    for (uint32_t i = 0; i < base->node_count; i++) {
        before[from_base[i]] += base->nodes[i].weight;
        if (now[from_base[i]].weight == 0)
            vanished[from_base[i]] += base->nodes[i].weight;
    }
    make_inclusive(before, both);
    make_inclusive(vanished, both);
    add_tree(layout, &(Tree){"all", both, now, before});
    add_tree(layout, &(Tree){"vanished", both, NULL, vanished});
}

/* PROFILE focused and reversed as FLAME asks, or NULL if it is to be shown as it is. */
static Profile *view_of(const Profile *profile, const Flame *flame) {
    g_autofree bool *chosen = flame->focus ? profile_match(profile, flame->focus) : NULL;
    if (flame->focus && !chosen)
        return profile_new_like(profile);
    if (flame->reverse)
        return profile_reverse(profile, chosen, MOST_REVERSED_FRAMES);
    return chosen ? profile_focus(profile, chosen) : NULL;
}

FlameLayout *flame_layout_new(const Flame *flame, GError **error) {
    if (!flame_has_stacks(flame, error) || !flame_is_comparable(flame, error))
        return NULL;
    FlameLayout *layout = g_new(FlameLayout, 1);
    *layout = (FlameLayout){.boxes = g_array_new(FALSE, FALSE, sizeof(FlameBox)),
                            .frames = g_array_new(FALSE, FALSE, sizeof(Frame)),
                            .whole = profile_total(flame->profile)};
    if (flame->base) {
        layout->whole_before = profile_total(flame->base).weight;
        layout->par = flame->absolute ? layout->whole.weight * flame->profile->factor / flame->base->factor
                                      : layout->whole_before;
    }
    g_autoptr(Profile) view = view_of(flame->profile, flame);
    g_autoptr(Profile) base_view = flame->base ? view_of(flame->base, flame) : NULL;
    if (flame->base)
        add_comparison(layout, view ? view : flame->profile, base_view ? base_view : flame->base);
    else
        add_profile(layout, view ? view : flame->profile);
    return layout;
}

void flame_layout_free(FlameLayout *layout) {
    for (guint i = 0; i < layout->frames->len; i++)
        g_free((char *)flame_frame(layout, i)->name);
    g_array_unref(layout->frames);
    g_array_unref(layout->boxes);
    g_free(layout);
}

const FlameBox *flame_box(const FlameLayout *layout, size_t index) {
    return &g_array_index(layout->boxes, FlameBox, index);
}

const Frame *flame_frame(const FlameLayout *layout, size_t index) {
    return &g_array_index(layout->frames, Frame, index);
}

double flame_box_width(const FlameLayout *layout, const FlameBox *box) {
    return box->tally.weight > 0 ? box->tally.weight / layout->whole.weight : box->before / layout->par;
}
