/* Folded stacks: "main;parse;strlen 42". Tools sort these lines, so each starts much as the one before it
 * did, and only the rest of it is looked up. */
#include "readers/reader.h"
#include "readers/stack_events.h"

enum { LINES_TO_RECOGNISE = 64 };

/* The stack before this one: its text, and for each frame that a semicolon follows, where that is. */
typedef struct {
    GString *text;
    struct Step {
        uint32_t end, node;
    } * steps;
    size_t depth, room;
} Trail;

static void trail_clear(Trail *trail) {
    g_string_free(trail->text, TRUE);
    g_free(trail->steps);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trail, trail_clear)

static bool parse_weight(Slice word, double *weight) {
    if (slice_to_count(word, weight))
        return true;
    char *end;
    *weight = g_ascii_strtod(word.start, &end);
    return g_ascii_isdigit(*word.start) && end == slice_end(word) && *weight < 1e30 &&
           !slice_starts(word, "0x");
}

static bool split_line(Slice line, Slice *stack, double *weight) {
    line = slice_trim(line);
    char *word = slice_end(line);
    while (word > line.start && !is_blank(word[-1]))
        word--;
    *stack = slice_trim(slice_between(line.start, word));
    return stack->length && parse_weight(slice_between(word, slice_end(line)), weight);
}

/* FlameGraph's suffixes, and async-profiler's for interpreted (0) and C1-compiled (1) methods. */
static FrameKind take_kind(Slice *name) {
    if (!slice_ends(*name, "]"))
        return FRAME_FUNCTION;
    const char *suffix = name->length > 4 ? slice_end(*name) - 4 : "";
    if (g_str_has_prefix(suffix, "_[") && suffix[2] && strchr("kij01", suffix[2])) {
        name->length -= 4;
        return suffix[2] == 'k' ? FRAME_KERNEL : suffix[2] == 'i' ? FRAME_INLINED : FRAME_JIT;
    }
    if (*name->start != '[')
        return FRAME_FUNCTION;
    return slice_find(*name, "tid=") ? FRAME_PROCESS : FRAME_NOTE;
}

static uint32_t add_call(Profile *profile, uint32_t caller, Slice name) {
    if (!name.length)
        return caller;
    FrameKind kind = take_kind(&name);
    return profile_child(profile, caller, profile_frame(profile, name.start, name.length, kind));
}

static size_t common_length(const char *a, const char *b, size_t most) {
    size_t length = 0;
    while (length + sizeof(uint64_t) <= most && memcmp(a + length, b + length, sizeof(uint64_t)) == 0)
        length += sizeof(uint64_t);
    while (length < most && a[length] == b[length])
        length++;
    return length;
}

static uint32_t follow(Trail *trail, Profile *profile, Slice stack) {
    size_t common = common_length(trail->text->str, stack.start, MIN(trail->text->len, stack.length));
    while (trail->steps[trail->depth].end > common)
        trail->depth--;
    g_string_append_len(g_string_truncate(trail->text, common), stack.start + common,
                        (gssize)(stack.length - common));
    uint32_t node = trail->steps[trail->depth].node;
    char *name = stack.start + trail->steps[trail->depth].end, *end = slice_end(stack);
    for (char *stop; (stop = memchr(name, ';', end - name)); name = stop + 1) {
        node = add_call(profile, node, slice_between(name, stop));
        if (++trail->depth == trail->room)
            trail->steps = g_renew(struct Step, trail->steps, trail->room *= 2);
        trail->steps[trail->depth] = (struct Step){stop + 1 - stack.start, node};
    }
    return add_call(profile, node, slice_between(name, end));
}

static bool is_filler(Slice line) {
    return !slice_trim(line).length || slice_starts(line, "# ") || slice_is(line, "#");
}

static Value *read_stacks(Input *input, const Value *options, GError **error) {
    g_auto(EventSet) events = {0};
    g_auto(Trail) trail = {g_string_new(NULL), g_new0(struct Step, 1), .room = 1};
    Profile *profile = NULL;
    for (Slice line, stack; input_line(input, &line);) {
        double weight;
        if (is_filler(line))
            continue;
        if (!split_line(line, &stack, &weight)) {
            input_reject(input, line);
            continue;
        }
        /* The file does not say whether its numbers are samples, periods, bytes or microseconds. */
        profile =
            profile ?: event_set_add(&events, (Slice){line.start, 0}, profile_new("Weight", UNIT_NONE, 1));
        profile_add(profile, follow(&trail, profile, stack), weight, 0);
    }
    return event_set_choose(&events, input, options, error);
}

static size_t count_frames(Slice line) {
    size_t count = 1;
    for (size_t i = 0; i < line.length; i++)
        count += line.start[i] == ';';
    return count;
}

/* A table with semicolons may end its rows in a number too, but not its headings, and all are as wide. */
static bool recognise(const char *head) {
    g_autoptr(Input) input = input_from_bytes(head, strlen(head), "");
    size_t lines = 0, weighted = 0, nested = 0, single = 0, heading_width = 0, as_wide = 0;
    for (Slice line, stack; lines < LINES_TO_RECOGNISE && input_line(input, &line);) {
        /* The head may end within a very deep stack, before its weight. */
        bool is_cut = line.length > INPUT_HEAD_BYTES / 2 && strchr(line.start, ';');
        lines += !is_filler(line);
        if (is_cut)
            return true;
        if (is_filler(line))
            continue;
        if (!split_line(line, &stack, &(double){0}) || strchr(";,|", slice_end(stack)[-1])) {
            heading_width = weighted ? heading_width : count_frames(line);
            continue;
        }
        as_wide += count_frames(stack) == heading_width;
        weighted++;
        nested += slice_find(stack, ";") != NULL;
        single += !slice_find(stack, " ") && !g_ascii_isdigit(*stack.start);
    }
    return as_wide < weighted && (nested ? weighted * 2 >= lines : single == lines);
}

const Reader reader_folded = {"folded", "a stack a line, as main;parse 42; async-profiler calls it collapsed",
                              recognise, .read = read_stacks};
