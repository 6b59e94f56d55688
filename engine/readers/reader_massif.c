/* Massif's file: a series of snapshots, some with a tree of who allocated what was then live. The value is
 * the profile of the largest tree, and its field `timeline` has a row a snapshot.
 *
 * Massif roots a tree at the allocator and branches towards main, so each path is turned round. */
#include "base/text.h"
#include "model/profile.h"
#include "model/table.h"
#include "readers/reader.h"

#include <math.h>

/* Massif's own limit on --depth is 200. */
enum { DEEPEST = 256 };
enum { TIME, HEAP, OVERHEAD, STACKS, FIGURES };

static const char *const keys[FIGURES] = {"time=", "mem_heap_B=", "mem_heap_extra_B=", "mem_stacks_B="};

typedef struct {
    const char *written, *column;
    Unit unit;
    double factor;
} Clock;

static const Clock clocks[] = {
    {"i", "instructions", {0}, 1},
    {"ms", "time", {.time = 1}, 1e-3},
    {"B", "turnover", {.data = 1}, 1},
};

typedef struct {
    Input *input;
    const Clock *clock;
    bool pages;              /* --pages-as-heap=yes */
    double figures[FIGURES]; /* of the snapshot being read; NaN until they are */
    bool in_snapshot;
    Value *timeline;
    double largest_heap_bytes, largest_total_bytes;
    Profile *tree; /* the largest so far, or NULL */
    double tree_bytes;
} Massif;

static void massif_clear(Massif *massif) {
    value_unref(massif->timeline);
    g_clear_pointer(&massif->tree, profile_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Massif, massif_clear)

static bool recognise(const char *head) {
    return strstr(head, "time_unit: ") && text_matches("(?s)\\Adesc: .*?^cmd: .*?^time_unit: ", head);
}

/* Takes a whole number from the start of *TEXT. NaN if there is none. */
static double take_count(char **text) {
    return g_ascii_isdigit(**text) ? (double)g_ascii_strtoull(*text, text, 10) : NAN;
}

/* LABEL is "0x4005F4: parse (main.c:12)", "0x4005F4: ??? (in /lib/libz.so)" or "in 3 places, all below...".
 */
static uint32_t frame_of(Profile *profile, const char *label) {
    const char *name = g_str_has_prefix(label, "0x") ? strstr(label, ": ") : NULL;
    if (!name)
        return profile_frame(profile, "[below threshold]", strlen("[below threshold]"), FRAME_NOTE);
    name += 2;
    const char *place = g_strrstr(name, " (in ") ?: g_strrstr(name, " (");
    if (g_str_has_prefix(name, "???"))
        return profile_frame(profile, "[unknown]", strlen("[unknown]"), FRAME_NOTE);
    return profile_frame(profile, name, place ? (size_t)(place - name) : strlen(name), FRAME_FUNCTION);
}

/* Reads the node at DEPTH, " n2: 12000 LABEL", and those under it. PATH holds the frames that lead to it.
 * Gives its bytes, or NaN at a line that is not that node. */
static double read_node(Input *input, Profile *profile, uint32_t path[DEEPEST], size_t depth) {
    Slice line;
    if (depth == DEEPEST || !input_line(input, &line) || strspn(line.start, " ") != depth ||
        line.start[depth] != 'n')
        return NAN;
    char *text = line.start + depth + 1;
    double children = take_count(&text);
    if (isnan(children) || !g_str_has_prefix(text, ": "))
        return NAN;
    text += 2;
    double bytes = take_count(&text), own_bytes = bytes;
    if (depth > 0)
        path[depth] = frame_of(profile, g_strstrip(text));
    for (; children > 0 && !isnan(own_bytes); children--)
        own_bytes -= read_node(input, profile, path, depth + 1);
    if (own_bytes > 0) {
        uint32_t node = PROFILE_ROOT;
        for (size_t i = depth; i > 0; i--)
            node = profile_child(profile, node, path[i]);
        profile_add(profile, depth ? node : profile_child(profile, node, frame_of(profile, "")), own_bytes,
                    0);
    }
    return isnan(own_bytes) ? NAN : bytes;
}

static Profile *tree_new(const Massif *massif) {
    return profile_new(massif->pages ? "Mapped memory" : "Live heap", UNIT_BYTES, 1);
}

static bool read_tree(Massif *massif, GError **error) {
    g_autoptr(Profile) tree = tree_new(massif);
    uint32_t path[DEEPEST];
    double bytes = read_node(massif->input, tree, path, 0);
    if (isnan(bytes))
        return fail_at(error, input_place(massif->input), "Massif's tree is damaged or cut short here");
    if (bytes > massif->tree_bytes) {
        g_clear_pointer(&massif->tree, profile_free);
        massif->tree = g_steal_pointer(&tree);
        massif->tree_bytes = bytes;
    }
    return true;
}

static bool end_snapshot(Massif *massif, const char *tree, GError **error) {
    const double *figures = massif->figures;
    double total_bytes = figures[HEAP] + figures[OVERHEAD] + figures[STACKS];
    if (!massif->in_snapshot || !massif->clock || isnan(total_bytes + figures[TIME]))
        return fail_at(error, input_place(massif->input), "this snapshot lacks its time or one of its sizes");
    massif->in_snapshot = false;
    g_autoptr(Value) row = value_record();
    value_set(row, massif->clock->column,
              value_number(figures[TIME] * massif->clock->factor, massif->clock->unit));
    value_set(row, "heap", value_number(figures[HEAP], UNIT_BYTES));
    value_set(row, "overhead", value_number(figures[OVERHEAD], UNIT_BYTES));
    value_set(row, "stacks", value_number(figures[STACKS], UNIT_BYTES));
    value_set(row, "total", value_number(total_bytes, UNIT_BYTES));
    table_add_row(massif->timeline->table, row);
    massif->largest_heap_bytes = MAX(massif->largest_heap_bytes, figures[HEAP]);
    massif->largest_total_bytes = MAX(massif->largest_total_bytes, total_bytes);
    return g_str_equal(tree, "empty") || read_tree(massif, error);
}

static bool start_snapshot(Massif *massif, GError **error) {
    if (massif->in_snapshot)
        return fail_at(error, input_place(massif->input), "the snapshot before this one is cut short");
    massif->in_snapshot = true;
    for (size_t i = 0; i < FIGURES; i++)
        massif->figures[i] = NAN;
    return true;
}

static bool set_clock(Massif *massif, const char *written, GError **error) {
    if (massif->clock)
        return fail_at(error, input_place(massif->input), "a second run of Massif; read one at a time");
    for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++)
        if (g_str_equal(written, clocks[i].written))
            massif->clock = &clocks[i];
    return massif->clock || fail_at(error, input_place(massif->input), "Massif's time unit is i, ms or B");
}

static bool read_line(Massif *massif, Slice line, GError **error) {
    char *text = g_strchomp(line.start);
    for (size_t i = 0; i < FIGURES; i++) {
        if (g_str_has_prefix(text, keys[i])) {
            text += strlen(keys[i]);
            double count = take_count(&text);
            massif->figures[i] = *text ? NAN : count;
            return true;
        }
    }
    if (g_str_has_prefix(text, "snapshot="))
        return start_snapshot(massif, error);
    if (g_str_has_prefix(text, "heap_tree="))
        return end_snapshot(massif, text + strlen("heap_tree="), error);
    if (g_str_has_prefix(text, "time_unit: "))
        return set_clock(massif, text + strlen("time_unit: "), error);
    if (g_str_has_prefix(text, "desc: "))
        massif->pages |= strstr(text, "--pages-as-heap=yes") != NULL;
    else if (*text && *text != '#' && !g_str_has_prefix(text, "cmd: "))
        input_reject(massif->input, line);
    return true;
}

/* Massif looks for a peak only when memory is freed, so a heap that only grows may have no tree at its top.
 * By default it lets its peak be 1% short. */
static void caution_of_early_tree(Value *value, const Massif *massif) {
    if (massif->tree_bytes >= 0.98 * massif->largest_heap_bytes)
        return;
    g_autofree char *caution =
        g_strdup_printf("Massif's largest tree holds only %.0f%% of the largest heap. Run it with "
                        "--detailed-freq=1 to get a tree with every snapshot.",
                        100 * massif->tree_bytes / massif->largest_heap_bytes);
    value_set(value, "caution", value_text(caution));
}

static Value *read_snapshots(Input *input, const Value *options, GError **error) {
    (void)options;
    g_auto(Massif) massif = {input, .timeline = value_table(table_new())};
    for (Slice line; input_line(input, &line);)
        if (!read_line(&massif, line, error))
            return NULL;
    size_t snapshots = table_rows(massif.timeline->table);
    if (massif.in_snapshot || !snapshots) {
        fail(error, "%s %s; give the whole file that valgrind --tool=massif wrote, not ms_print's text",
             input->name, massif.in_snapshot ? "is cut short" : "holds no snapshots");
        return NULL;
    }
    Value *value = value_profile(g_steal_pointer(&massif.tree) ?: tree_new(&massif));
    value_set(value, "timeline", value_ref(massif.timeline));
    value_set(value, "snapshots", value_number((double)snapshots, UNIT_NONE));
    value_set(value, "peak_heap", value_number(massif.largest_heap_bytes, UNIT_BYTES));
    value_set(value, "peak_total", value_number(massif.largest_total_bytes, UNIT_BYTES));
    caution_of_early_tree(value, &massif);
    return value;
}

const Reader reader_massif = {
    "massif", "valgrind --tool=massif's file", recognise, read_snapshots,
    .view = {"What was in use at the largest of Massif's detailed snapshots, by the stack that asked for it.",
             .series = (const char *const[]){"heap", "total", NULL}, .series_label = "memory",
             .series_caption =
                 "Memory at each of Massif's snapshots. The total adds the allocator's overhead, "
                 "and stacks if they were measured."}};
