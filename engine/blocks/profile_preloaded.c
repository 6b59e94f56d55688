#include "blocks/profile_preloaded.h"

#include "model/profile_table.h"
#include "profile/preloading.h"

enum { LOCKS_SHOWN = 10, LOCKS_CHARTED = 4 };

static const Value *field_of_type(const Value *value, const char *name, ValueType type) {
    const Value *field = value_get(value, name);
    return field && field->type == type ? field : NULL;
}

static bool is_plumbing(const Frame *frame) {
    return g_str_has_prefix(frame->name, "operator new") || frame_is_cxx_library(frame);
}

Table *preloaded_callers(const Profile *profile) {
    g_autoptr(Profile) callers = profile_new(profile->event, profile->unit, profile->factor);
    g_autofree uint32_t *copies = g_new0(uint32_t, profile->node_count);
    for (uint32_t i = 1; i < profile->node_count; i++) {
        const StackNode *node = &profile->nodes[i];
        const Frame *frame = &profile->frames[node->frame];
        uint32_t caller = copies[node->parent];
        copies[i] = is_plumbing(frame)
                        ? caller
                        : profile_child(callers, caller,
                                        profile_frame(callers, frame->name, frame->length, frame->kind));
        profile_add(callers, frame->kind == FRAME_NOTE ? copies[i] : caller, node->weight, 0);
    }
    return profile_functions(callers);
}

static void add_gaps(Display *display, const Value *profile) {
    if (value_get_number(profile, "unseen") > 0)
        display_add(
            display, EXHIBIT_WARNING, NULL,
            "The command started a program that did not load perfnote's library, and is missing here. "
            "If it is static, link it without -static.");
    if (value_get_number(profile, "lost") > 0)
        display_add(display, EXHIBIT_WARNING, NULL,
                    "The command passed a limit on stacks, processes or locks, so some of its work is lumped "
                    "together or missing. Profile a smaller part of it.");
}

/* Where little is freed the views are nearly alike, and one of them is enough. */
static void add_view(Display *display, const Value *profile, const char *name, const char *whole,
                     const char *caption) {
    const Value *view = field_of_type(profile, name, VALUE_PROFILE);
    double bytes = view ? profile_total(view->profile).weight : 0;
    if (bytes > 0 && bytes < 0.95 * value_get_number(profile, whole))
        display_add(display, EXHIBIT_FLAME, caption, NULL)->flame.profile = view->profile;
}

bool present_heap(const Value *profile, Display *display, GError **error) {
    display_fields(
        display, "The heap in all. Leaked bytes were never freed, whether or not they were reachable.",
        profile, (const char *const[]){"allocated", "allocations", "frees", "peak", "leaked", NULL});
    add_view(display, profile, "at_peak", "allocated",
             "Bytes live at the peak, by the stack that allocated them.");
    add_view(display, profile, "never_freed", "peak", "Bytes never freed, by the stack that allocated them.");
    if (value_get_number(profile, "allocations") == 0)
        display_add(
            display, EXHIBIT_WARNING, NULL,
            "No allocation was seen. If the program has an allocator built in, link that dynamically.");
    add_gaps(display, profile);
    const Value *timeline = field_of_type(profile, "timeline", VALUE_TABLE);
    if (!timeline || table_rows(timeline->table) < 2)
        return true;
    Chart chart = {timeline->table, "area", "time", (const char *const[]){"live", NULL}, .log = "none"};
    return display_chart(display, "Live bytes over time, up to the last allocation or free.", &chart, error);
}

/* The rows of the first few locks, which waited longest. */
static Table *first_locks(const Table *histogram) {
    const Column *labels = table_find(histogram, "lock", NULL);
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(guint32));
    for (guint32 row = 0, locks = 0; labels && row < labels->length; row++) {
        locks += !row || g_strcmp0(column_text(labels, row), column_text(labels, row - 1)) != 0;
        if (locks <= LOCKS_CHARTED)
            g_array_append_val(rows, row);
    }
    return table_pick(histogram, (guint32 *)rows->data, rows->len);
}

static bool add_histogram(Display *display, const Value *histogram, const char *what, GError **error) {
    if (!histogram || !table_rows(histogram->table))
        return true;
    g_autoptr(Table) shown = first_locks(histogram->table);
    g_autofree char *caption =
        g_strdup_printf("How long each %s lasted. A point counts those from half its time up to it.", what);
    Chart chart = {shown,  "line",          "to",       (const char *const[]){"count", NULL},
                   "lock", .x_label = what, .log = "xy"};
    return display_chart(display, caption, &chart, error);
}

bool present_locks(const Value *profile, Display *display, GError **error) {
    const Value *locks = field_of_type(profile, "locks", VALUE_TABLE);
    if (locks && table_rows(locks->table))
        display_table(display, "Locks, with the longest wait first. Times are summed over threads.",
                      value_ref(locks), LOCKS_SHOWN);
    if (profile_total(profile->profile).weight == 0)
        display_add(display, EXHIBIT_NOTE, NULL, "No thread had to wait for a POSIX lock or semaphore.");
    add_gaps(display, profile);
    return add_histogram(display, field_of_type(profile, "waits", VALUE_TABLE), "wait", error) &&
           add_histogram(display, field_of_type(profile, "holds", VALUE_TABLE), "hold", error);
}
