#include "draw/flame_layout.h"

#include "base/text.h"
#include "model/profile_ops.h"
#include "model/profile_table.h"

#include <math.h>
#include <string.h>

/* A reversed stack may be cut where eight pictures' height of it has been shown. */
enum { MOST_REVERSED_FRAMES = 8 * FLAME_MOST_ROWS };

/* A tree of stacks, and for each of its nodes the inclusive numbers to show. */
typedef struct {
    const Profile *stacks;
    bool vanished; /* then WEIGHTS are the base's */
    const double *weights;
    const double *samples; /* NULL if they are not counted */
    const uint32_t *twins; /* NULL without a base; otherwise each node's index into BEFORE */
    const double *before;
} Tree;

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
        if (tree->weights[i] > 0)
            counts[weight_class(tree->weights[i])]++;
    uint32_t lightest = WEIGHT_CLASSES - 1, room = FLAME_MOST_BOXES;
    while (lightest > 0 && counts[lightest] <= room)
        room -= counts[lightest--];
    *pruned |= counts[lightest] > room;

    bool *kept = g_new0(bool, tree->stacks->node_count);
    for (uint32_t i = 0; i < tree->stacks->node_count; i++) {
        if (!(tree->weights[i] > 0))
            continue;
        uint32_t class = weight_class(tree->weights[i]);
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

static FlameBox box_of(const Tree *tree, uint32_t node) {
    if (tree->vanished)
        return (FlameBox){.before = tree->weights[node]};
    bool has_twin = tree->twins && tree->twins[node] != PROFILE_NO_TWIN;
    return (FlameBox){.tally = {tree->weights[node], tree->samples ? tree->samples[node] : 0},
                      .before = has_twin ? tree->before[tree->twins[node]] : 0,
                      .self = tree->stacks->nodes[node].weight};
}

static void add_tree(FlameLayout *layout, const Tree *tree) {
    if (!(tree->weights[PROFILE_ROOT] > 0))
        return;
    g_autofree bool *kept = heaviest_nodes(tree, &layout->pruned);
    g_autofree Visit *visits = profile_walk(tree->stacks, kept);
    /* The root's frame is added first, so 0 is free to mean "not yet". */
    const char *root = tree->vanished ? "vanished" : "all";
    uint32_t root_frame = add_frame(layout, (Frame){root, strlen(root), FRAME_PROCESS});
    g_autofree uint32_t *copies = g_new0(uint32_t, tree->stacks->frame_count + 1);
    size_t first = layout->boxes->len;
    FlameBox *boxes = (FlameBox *)g_array_set_size(layout->boxes, first + visits[0].size)->data + first;
    for (uint32_t i = 0; i < visits[0].size; i++) {
        uint32_t node = visits[i].node, frame = tree->stacks->nodes[node].frame;
        if (i > 0 && !copies[frame])
            copies[frame] = add_frame(layout, tree->stacks->frames[frame]);
        boxes[i] = box_of(tree, node);
        boxes[i].depth = visits[i].depth;
        boxes[i].frame = i > 0 ? copies[frame] : root_frame;
    }
    layout->width += flame_box_width(layout, boxes);
}

static double *make_inclusive(double *numbers, const Profile *stacks) {
    for (uint32_t i = stacks->node_count - 1; i > PROFILE_ROOT; i--)
        numbers[stacks->nodes[i].parent] += numbers[i];
    return numbers;
}

static double *inclusive_weights(const Profile *profile) {
    double *weights = g_new(double, profile->node_count);
    for (uint32_t i = 0; i < profile->node_count; i++)
        weights[i] = profile->nodes[i].weight;
    return make_inclusive(weights, profile);
}

static double *inclusive_samples(const Profile *profile) {
    double *samples = g_new(double, profile->node_count);
    for (uint32_t i = 0; i < profile->node_count; i++)
        samples[i] = profile->nodes[i].samples;
    return make_inclusive(samples, profile);
}

static void add_profile(FlameLayout *layout, const Profile *profile, const uint32_t *twins,
                        const double *before) {
    g_autofree double *weights = inclusive_weights(profile);
    g_autofree double *samples = layout->whole.samples > 0 ? inclusive_samples(profile) : NULL;
    add_tree(layout, &(Tree){profile, false, weights, samples, twins, before});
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

/* Fills WEIGHTS with what each node of BASE has in stacks that no stack of PROFILE continues or equals. */
static void weigh_vanished(double *weights, const Profile *base, const Profile *profile,
                           const uint32_t *twins) {
    for (uint32_t i = 0; i < base->node_count; i++)
        weights[i] = base->nodes[i].weight;
    g_autofree bool *used = g_new0(bool, profile->node_count);
    for (uint32_t i = profile->node_count; i-- > 0;) {
        if (!used[i] && !(profile->nodes[i].weight > 0))
            continue;
        used[profile->nodes[i].parent] = true;
        if (twins[i] != PROFILE_NO_TWIN)
            weights[twins[i]] = 0;
    }
    make_inclusive(weights, base);
}

static void add_comparison(FlameLayout *layout, const Profile *profile, const Profile *base) {
    /* Under their process frames, ./slow and ./fast would have no stack in common. */
    bool with_processes = has_processes_of(profile, base) && has_processes_of(base, profile);
    g_autoptr(Profile) plain = profile_plain(profile, with_processes);
    g_autoptr(Profile) plain_base = profile_plain(base, with_processes);
    profile = plain ?: profile;
    base = plain_base ?: base;

    g_autofree uint32_t *twins = profile_twins(profile, base);
    g_autofree double *before = inclusive_weights(base);
    add_profile(layout, profile, twins, before);
    weigh_vanished(before, base, profile, twins);
    add_tree(layout, &(Tree){.stacks = base, .vanished = true, .weights = before});
}

/* The index of the layout's frame called NAME, which is added if no box has it. KNOWN maps names to those. */
static uint32_t frame_named(FlameLayout *layout, GHashTable *known, const char *name) {
    void *index = g_hash_table_lookup(known, name);
    return index ? GPOINTER_TO_UINT(index) : add_frame(layout, (Frame){name, strlen(name), FRAME_FUNCTION});
}

static void *tabulate(void *data) {
    const Flame *flame = data;
    return flame->base ? profile_changes(flame->profile, flame->base, false)
                       : profile_functions(flame->profile);
}

static void add_functions(FlameLayout *layout, const Flame *flame, const Table *table) {
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 1; i < layout->frames->len; i++)
        g_hash_table_insert(known, (char *)flame_frame(layout, i)->name, GUINT_TO_POINTER(i));
    const Column *names = table_find(table, "function", NULL);
    const Column *self = table_find(table, flame->base ? "after" : "self", NULL);
    const Column *total = table_find(table, flame->base ? "total_after" : "total", NULL);
    const Column *before = flame->base ? table_find(table, "before", NULL) : NULL;
    for (size_t row = 0; row < table_rows(table); row++) {
        FlameFunction function = {frame_named(layout, known, column_text(names, row)),
                                  column_number(self, row), column_number(total, row),
                                  before ? column_number(before, row) : 0};
        g_array_append_val(layout->functions, function);
    }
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
    g_autoptr(FlameLayout) layout = g_new(FlameLayout, 1);
    *layout = (FlameLayout){.boxes = g_array_new(FALSE, FALSE, sizeof(FlameBox)),
                            .frames = g_array_new(FALSE, FALSE, sizeof(Frame)),
                            .functions = g_array_new(FALSE, FALSE, sizeof(FlameFunction)),
                            .whole = profile_total(flame->profile)};
    if (flame->base) {
        layout->whole_before = profile_total(flame->base).weight;
        layout->par = flame->absolute ? layout->whole.weight * flame->profile->factor / flame->base->factor
                                      : layout->whole_before;
    }
    if (!isfinite(layout->whole.weight + layout->whole_before)) {
        fail(error, "the weights of the stacks are too large to add up");
        return NULL;
    }
    /* The table takes about as long as the boxes, and both only read the profiles. */
    GThread *tabulator = g_thread_new("functions", tabulate, (void *)flame);
    g_autoptr(Profile) view = view_of(flame->profile, flame);
    g_autoptr(Profile) base_view = flame->base ? view_of(flame->base, flame) : NULL;
    if (flame->base)
        add_comparison(layout, view ? view : flame->profile, base_view ? base_view : flame->base);
    else
        add_profile(layout, view ? view : flame->profile, NULL, NULL);
    g_autoptr(Table) functions = g_thread_join(tabulator);
    add_functions(layout, flame, functions);
    return g_steal_pointer(&layout);
}

void flame_layout_free(FlameLayout *layout) {
    for (guint i = 0; i < layout->frames->len; i++)
        g_free((char *)flame_frame(layout, i)->name);
    g_array_unref(layout->frames);
    g_array_unref(layout->boxes);
    g_array_unref(layout->functions);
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
