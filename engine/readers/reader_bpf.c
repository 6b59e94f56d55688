/* The stacks that bpftrace and the BCC tools print: a frame a line, from the innermost, and then a number. */
#include "base/text.h"
#include "model/profile_ops.h"
#include "readers/reader.h"
#include "readers/stack_events.h"
#include "readers/stack_line.h"

/* Frames wait here until the stack's number shows that it is whole. */
typedef struct {
    EventSet events;
    EventSet stackless; /* maps with no stack in them yet; one of start times never has any */
    GPtrArray *lines;   /* of text: its frames */
    GPtrArray *keys;    /* of text: what goes below them, such as a thread's name */
    size_t kernel_depth;
} Pending;

static Pending pending_new(void) {
    return (Pending){.lines = g_ptr_array_new_with_free_func(g_free),
                     .keys = g_ptr_array_new_with_free_func(g_free)};
}

static void pending_clear(Pending *pending) {
    event_set_clear(&pending->events);
    event_set_clear(&pending->stackless);
    g_ptr_array_unref(pending->lines);
    g_ptr_array_unref(pending->keys);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pending, pending_clear)

static void keep(GPtrArray *texts, Slice text) {
    text = slice_trim(text);
    /* Some versions of BCC print Python's literals for bytes. */
    if (text.length > 2 && slice_starts(text, "b'") && slice_ends(text, "'"))
        text = (Slice){text.start + 2, text.length - 3};
    if (text.length)
        g_ptr_array_add(texts, g_strndup(text.start, text.length));
}

static void forget(Pending *pending) {
    g_ptr_array_set_size(pending->lines, 0);
    g_ptr_array_set_size(pending->keys, 0);
    pending->kernel_depth = 0;
}

static void add_stack(Pending *pending, Profile *profile, double weight, double samples) {
    uint32_t node = PROFILE_ROOT;
    if (!pending->keys->len && !pending->lines->len)
        g_ptr_array_add(pending->lines, g_strdup("[unknown]"));
    for (size_t i = 0; profile && i < pending->keys->len; i++) {
        const char *key = pending->keys->pdata[i];
        node = profile_child(profile, node, profile_frame(profile, key, strlen(key), FRAME_PROCESS));
    }
    for (size_t i = pending->lines->len; profile && i-- > 0;) {
        FrameLine frame =
            frame_line_of_bpf((Slice){pending->lines->pdata[i], strlen(pending->lines->pdata[i])});
        if (i < pending->kernel_depth)
            frame.module = (Slice){"[kernel]", strlen("[kernel]")};
        node = profile_child(profile, node, frame_line_intern(&frame, profile));
    }
    if (profile)
        profile_add(profile, node, weight, samples);
    forget(pending);
}

/* bpftrace: "@map[key, " and frames, perhaps "," and more frames, then ", key]: 42". */

static void keep_keys(Pending *pending, Slice text) {
    for (char *comma; (comma = slice_find(text, ",")); text = slice_between(comma + 1, slice_end(text)))
        keep(pending->keys, slice_between(text.start, comma));
    keep(pending->keys, text);
}

/* NULL if there are too many maps. */
static Profile *profile_of_map(Pending *pending, Slice name) {
    Profile *profile = event_set_find(&pending->events, name),
            *early = event_set_find(&pending->stackless, name);
    if (profile || (early && !pending->lines->len))
        return profile ?: early;
    g_autofree char *plain = event_plain_name(name);
    profile = event_set_add(pending->lines->len ? &pending->events : &pending->stackless, name,
                            profile_new(name.length > 1 ? plain : "Weight", UNIT_NONE, 1));
    if (profile && early)
        profile_merge(profile, early);
    return profile;
}

static bool close_entry(Pending *pending, const GString *map, Slice line, char *bracket) {
    double weight;
    if (!slice_to_count(slice_trim(slice_between(bracket + 2, slice_end(line))), &weight))
        return false;
    keep_keys(pending, slice_between(line.start, bracket));
    add_stack(pending, profile_of_map(pending, (Slice){map->str, map->len}), weight, 0);
    return true;
}

/* MAP is empty between entries. */
static bool read_map_line(Pending *pending, GString *map, Slice line) {
    char *opening = *line.start == '@' ? slice_find(line, "[") : NULL;
    bool was_whole = !opening || !map->len;
    if (opening) {
        forget(pending);
        g_string_append_len(g_string_truncate(map, 0), line.start, opening - line.start);
        line = slice_between(opening + 1, slice_end(line));
    }
    if (!map->len)
        return !slice_trim(line).length || *line.start == '@' || slice_starts(line, "Attach") ||
               slice_is(line, "^C");
    bool is_frame = !opening && is_blank(*line.start);
    char *closing = is_frame ? NULL : g_strrstr(line.start, "]:");
    if (closing) {
        was_whole &= close_entry(pending, map, line, closing);
        g_string_truncate(map, 0);
    } else if (is_frame) {
        keep(pending->lines, line);
    } else {
        keep_keys(pending, line);
    }
    return was_whole;
}

static Value *read_bpftrace(Input *input, const Value *options, GError **error) {
    g_auto(Pending) pending = pending_new();
    g_autoptr(GString) map = g_string_new(NULL);
    for (Slice line; input_line(input, &line);)
        if (!read_map_line(&pending, map, line))
            input_reject(input, line);
    if (map->len)
        input_reject(input, (Slice){map->str, map->len});
    return event_set_choose(&pending.events, input, options, error);
}

static bool recognise_bpftrace(const char *head) {
    return strchr(head, '@') && text_matches("^@\\w*\\[.*\\n[ \\t]+\\S", head);
}

/* BCC: kernel frames, perhaps "--", user frames, "-   name (pid)" or "name [pid]", and the number. */

static bool keep_thread(Pending *pending, Slice text) {
    char *id = memrchr(text.start, ' ', text.length);
    bool is_dashed = slice_starts(text, "- ") && slice_ends(text, ")");
    if (!id || !(is_dashed || slice_ends(text, "]")) || slice_end(text) - id < 4 ||
        !slice_to_count(slice_between(id + 2, slice_end(text) - 1), &(double){0}))
        return false;
    keep(pending->keys, slice_between(text.start + is_dashed, id));
    return true;
}

/* A banner, or the time of day that -T adds. */
static bool is_chatter(Slice line) {
    return slice_starts(line, "^C") || slice_starts(line, "Sampling ") || slice_starts(line, "Tracing ") ||
           slice_starts(line, "Detaching") || strspn(line.start, G_CSET_DIGITS ":") == strlen("00:00:00");
}

/* Only its banner tells what a tool's numbers are. */
static Profile *profile_of_tool(const char *head) {
    if (strstr(head, "off-CPU time (us)"))
        return profile_new("Off-CPU time", UNIT_SECONDS, 1e-6);
    return profile_new(strstr(head, "Sampling at ") ? "Samples" : "Weight", UNIT_NONE, 1);
}

static Value *read_bcc(Input *input, const Value *options, GError **error) {
    g_auto(Pending) pending = pending_new();
    const char *head = input_head(input);
    Profile *profile = NULL;
    for (Slice line; input_line(input, &line);) {
        Slice text = slice_trim(line);
        double weight;
        bool is_open = pending.lines->len || pending.keys->len;
        if (!text.length || !is_blank(*line.start)) {
            if (is_open || (text.length && !is_chatter(line)))
                input_reject(input, line);
            forget(&pending);
        } else if (slice_to_count(text, &weight)) {
            profile =
                profile ?: event_set_add(&pending.events, (Slice){line.start, 0}, profile_of_tool(head));
            add_stack(&pending, profile, weight, g_str_equal(profile->event, "Samples") ? weight : 0);
        } else if (slice_is(text, "--")) {
            pending.kernel_depth = pending.lines->len;
        } else if (!keep_thread(&pending, text)) {
            keep(pending.lines, text);
        }
    }
    if (pending.lines->len)
        input_reject(input, (Slice){pending.lines->pdata[0], strlen(pending.lines->pdata[0])});
    return event_set_choose(&pending.events, input, options, error);
}

static bool recognise_bcc(const char *head) {
    return text_matches("^ +- +.* \\(\\d+\\)\\n +\\d+$|^Tracing \\d+ functions for ", head);
}

const Reader reader_bpftrace = {"bpftrace", "bpftrace's maps with stacks as keys", recognise_bpftrace,
                                .read = read_bpftrace};
const Reader reader_bcc = {"bcc", "the stacks of BCC's profile, offcputime and stackcount", recognise_bcc,
                           .read = read_bcc};
