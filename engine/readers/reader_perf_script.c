/* What perf script prints: a line for each sample, then a line for each frame, from the innermost. The same
 * few thousand lines make up nearly all of a file, so most are never parsed: two memos of fixed size give the
 * frame for the hash of a line, and the node for the hash of all the lines of a sample's callers. */
#include "base/memory.h"
#include "readers/reader.h"
#include "readers/stack_events.h"
#include "readers/stack_line.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MEMO_SLOTS = 1 << 16, LINES_AT_ONCE = 32, LINES_TO_RECOGNISE = 200 };

/* A newer entry replaces an older one. The 48 bits of the hash that do not choose the slot are all that tells
 * entries apart, so one miss in 2^48 is mistaken for a hit. */
typedef struct {
    uint64_t hash;
    uint32_t index, lines;
} Memo;

typedef struct {
    EventSet events;
    Memo *lines, *stacks; /* in one allocation */
    Profile *profile;     /* of the sample being read; NULL between samples */
    double weight;
    uint32_t base; /* the node on which FRAMES stand */
    uint32_t *frames;
    size_t depth, room;
    bool has_chain; /* its frames come on lines of their own */
    bool is_lost;   /* its first line was unreadable, so its frames belong to nothing */
} Folder;

static void folder_clear(Folder *folder) {
    event_set_clear(&folder->events);
    g_free(folder->lines);
    g_free(folder->frames);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Folder, folder_clear)

/* Indexes belong to one event's profile, so its address seeds the hashes. */
static uint64_t hash_of(const Folder *folder, Slice text, uint32_t node) {
    return XXH3_64bits(text.start, text.length) ^
           ((uintptr_t)folder->profile * UINT64_C(0x9E3779B97F4A7C15) + node);
}

static inline void push_frame(Folder *folder, uint32_t frame) {
    if (folder->depth == folder->room)
        folder->frames = g_renew(uint32_t, folder->frames, folder->room *= 2);
    folder->frames[folder->depth++] = frame;
}

static void end_sample(Folder *folder) {
    if (!folder->profile)
        return;
    if (!folder->depth && folder->base == PROFILE_ROOT)
        push_frame(folder, profile_frame(folder->profile, "[unknown]", strlen("[unknown]"), FRAME_NOTE));
    uint32_t node = stack_from_leaf(folder->profile, folder->base, folder->frames, folder->depth);
    profile_add(folder->profile, node, folder->weight, 1);
    folder->profile = NULL;
    folder->depth = 0;
}

static Profile *profile_for(const SampleLine *sample) {
    g_autofree char *name = event_plain_name(sample->event);
    if (sample->has_period && (g_str_has_prefix(name, "cpu-clock") || g_str_has_prefix(name, "task-clock")))
        return profile_new("CPU time", UNIT_SECONDS, 1e-9);
    g_autofree char *counted = g_strconcat("Samples of ", name, NULL);
    if (sample->has_period)
        return profile_new(*name ? name : "Events", UNIT_NONE, 1);
    return profile_new(*name ? counted : "Samples", UNIT_NONE, 1);
}

static void begin_sample(Folder *folder, const SampleLine *sample) {
    end_sample(folder);
    Profile *profile = event_set_find(&folder->events, sample->event)
                           ?: event_set_add(&folder->events, sample->event, profile_for(sample));
    folder->profile = profile;
    folder->is_lost = !profile;
    if (!profile)
        return;
    folder->weight = sample->has_period ? sample->period : 1;
    folder->base = PROFILE_ROOT;
    if (sample->thread.length)
        folder->base =
            profile_child(profile, PROFILE_ROOT,
                          profile_frame(profile, sample->thread.start, sample->thread.length, FRAME_PROCESS));
    FrameLine frame;
    folder->has_chain = !frame_line_parse(sample->rest, &frame);
    if (!folder->has_chain)
        push_frame(folder, frame_line_intern(&frame, profile));
}

static bool add_frame(Folder *folder, Slice line) {
    FrameLine frame;
    if (!folder->profile && !folder->is_lost && frame_line_parse(line, &frame)) {
        Slice none = {line.start, 0};
        begin_sample(folder, &(SampleLine){.thread = none, .event = none, .rest = none});
    }
    if (!folder->profile)
        return false;
    /* What looked like a frame on the sample's own line was a data address, or a tracepoint's arguments. */
    if (!folder->has_chain)
        folder->depth = 0;
    folder->has_chain = true;
    uint64_t hash = hash_of(folder, line, PROFILE_ROOT);
    Memo *memo = &folder->lines[hash % MEMO_SLOTS];
    if (memo->hash != hash) {
        if (!frame_line_parse(line, &frame))
            return false;
        *memo = (Memo){hash, frame_line_intern(&frame, folder->profile), 1};
    }
    push_frame(folder, memo->index);
    return true;
}

/* With -F +srcline, "  file.c:12" or "  libc.so.6[26f20]" follows each frame. */
static bool is_source_line(const Folder *folder, Slice line) {
    return folder->profile && folder->depth && slice_starts(line, "  ") && !is_blank(line.start[2]) &&
           strpbrk(line.start, ":[");
}

/* A sample without a call chain is indented too, and so are frames whose tabs an editor has expanded. */
static bool read_other_line(Folder *folder, Slice line) {
    SampleLine sample;
    bool is_sample = sample_line_parse(line, &sample), is_indented = is_blank(*line.start);
    bool in_chain = folder->profile && folder->has_chain;
    bool is_certain = is_sample && (sample.has_time || (sample.rest.length && !in_chain && !folder->is_lost));
    if (!is_certain && (*line.start == '#' || is_source_line(folder, line)))
        return true;
    if (!is_certain && is_indented && (in_chain || !is_sample || !sample.event.length)) {
        if (!in_chain)
            end_sample(folder);
        bool is_frame = add_frame(folder, line);
        folder->has_chain = in_chain;
        return is_frame;
    }
    /* A bare word is a thread's name, in perf script -F comm,ip,sym, only with the space that perf adds. */
    if (!is_certain && (!is_sample || (!sample.event.length && !slice_ends(line, " ")))) {
        folder->is_lost = !folder->profile;
        return false;
    }
    if (slice_starts(slice_trim(sample.rest), "PERF_RECORD_") || slice_starts(sample.event, "PERF_RECORD_"))
        end_sample(folder);
    else
        begin_sample(folder, &sample);
    return true;
}

static bool read_line(Folder *folder, Slice line) {
    if (*line.start == '\t' && add_frame(folder, line))
        return true;
    if (slice_trim(line).length)
        return *line.start != '\t' && read_other_line(folder, line);
    end_sample(folder);
    folder->is_lost = false;
    return true;
}

/* Just past the first LF that no tab follows, or END. Four vectors are tested at a time. */
static char *skip_tabbed_lines(char *at, const char *end) {
    typedef signed char Bytes __attribute__((vector_size(16), aligned(1), may_alias));
    typedef uint64_t Halves __attribute__((vector_size(16)));
    for (; end - at > 4 * (ptrdiff_t)sizeof(Bytes); at += 4 * sizeof(Bytes)) {
        const Bytes *here = (Bytes *)at, *next = (Bytes *)(at + 1);
        Bytes found = {0};
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            found |= (here[i] == '\n') & ~(next[i] == '\t');
        if (((Halves)found)[0] | ((Halves)found)[1])
            break;
    }
    do
        at = (char *)memchr(at, '\n', end - at) + 1;
    while (at < end && *at == '\t');
    return at;
}

/* Takes the lines up to STOP, a few at a time. The processor then waits for all their memos at once, and not
 * for one after another. */
static void take_frames(Folder *folder, Input *input, const char *stop) {
    while (input->next < stop) {
        const Profile *profile = folder->profile;
        Slice lines[LINES_AT_ONCE];
        uint64_t hashes[LINES_AT_ONCE];
        size_t count = 0, before = input->line;
        for (; count < LINES_AT_ONCE && input->next < stop && input_line(input, &lines[count]); count++) {
            hashes[count] = hash_of(folder, lines[count], PROFILE_ROOT);
            __builtin_prefetch(&folder->lines[hashes[count] % MEMO_SLOTS]);
        }
        for (size_t i = 0; i < count; i++) {
            const Memo *memo = &folder->lines[hashes[i] % MEMO_SLOTS];
            input->line = before + 1 + i;
            if (profile && folder->profile == profile && memo->hash == hashes[i])
                push_frame(folder, memo->index);
            else if (!read_line(folder, lines[i]))
                input_reject(input, lines[i]);
        }
    }
}

/* The lines that remain of a sample, if they are all at hand. */
static Slice callers_ahead(const Input *input) {
    bool has_callers = input->next != input->end && *input->next == '\t';
    char *stop = has_callers ? skip_tabbed_lines(input->next, input->end) : input->end;
    return slice_between(input->next, stop != input->end && *stop == '\n' ? stop : input->next);
}

/* Takes a sample's frames at once. LEAF, the innermost, counts by its frame and not by its line, since its
 * address varies from sample to sample, while those of calls do not. */
static bool take_stack(Folder *folder, Input *input, Slice leaf) {
    Slice callers = callers_ahead(input);
    uint64_t hash = hash_of(folder, callers, folder->base);
    Memo *memo = &folder->stacks[hash % MEMO_SLOTS];
    __builtin_prefetch(memo);
    if (!add_frame(folder, leaf))
        return false;
    if (!callers.length)
        return true;
    hash ^= (uint64_t)folder->frames[0] * MEMO_SLOTS;
    if (memo->hash == hash) {
        input->next = slice_end(callers);
        input->line += memo->lines;
    } else {
        size_t unreadable = input->unreadable, first = input->line;
        take_frames(folder, input, slice_end(callers));
        if (input->unreadable != unreadable || folder->depth != 1 + input->line - first)
            return true;
        uint32_t node = stack_from_leaf(folder->profile, folder->base, folder->frames, folder->depth);
        *memo = (Memo){hash, node, input->line - first};
    }
    folder->base = memo->index;
    folder->depth = 0;
    return true;
}

static void fold(Input *input, void *data) {
    Folder *folder = data;
    folder->lines = memory_table_new(2 * sizeof(Memo) * MEMO_SLOTS);
    folder->stacks = folder->lines + MEMO_SLOTS;
    folder->frames = g_new(uint32_t, folder->room = 1);
    for (Slice line; input_line(input, &line);) {
        bool is_leaf = *line.start == '\t' && folder->profile && !folder->depth;
        if (!(is_leaf && take_stack(folder, input, line)) && !read_line(folder, line))
            input_reject(input, line);
    }
    end_sample(folder);
}

/* A file cut by `tail` begins with frames that have lost the line that names their event. */
static bool begins_within_sample(const EventSet *set) {
    return set->count > 1 && !set->events[0].name->len &&
           profile_total(set->events[0].value->profile).samples == 1;
}

/* Nothing carries over an empty line, so the halves of a file can be folded at once. */
static Value *read_samples(Input *input, const Value *options, GError **error) {
    g_auto(Folder) earlier = {0};
    g_auto(Folder) later = {0};
    input_read_halves(input, "\n\n", fold, &earlier, &later);
    event_set_merge(&earlier.events, &later.events);
    if (begins_within_sample(&earlier.events)) {
        event_set_remove_first(&earlier.events);
        input_remark(input, "It begins within a sample, which is left out.");
    }
    return event_set_choose(&earlier.events, input, options, error);
}

static bool recognise(const char *head) {
    g_autoptr(Input) input = input_from_bytes(head, strlen(head), "");
    size_t lines = 0;
    bool follows_sample = false;
    for (Slice line; lines < LINES_TO_RECOGNISE && input_line(input, &line); lines += *line.start != '#') {
        FrameLine frame;
        SampleLine sample;
        bool is_frame = is_blank(*line.start) && frame_line_parse(line, &frame);
        if (is_frame &&
            (follows_sample || (*line.start == '\t' && slice_end(frame.address) - line.start == 17)))
            return true;
        follows_sample = sample_line_parse(line, &sample) && (sample.has_time || sample.event.length);
        if ((follows_sample || slice_starts(line, " ")) && frame_line_parse(sample.rest, &frame) &&
            (frame.module.length || slice_end(frame.address) - sample.rest.start > 16) &&
            (follows_sample || g_ascii_isalpha(*frame.symbol.start) || *frame.symbol.start == '_'))
            return true;
        if (follows_sample && sample.has_time && sample.event.length && sample.thread.length &&
            (sample.has_period || memchr(sample.event.start, ':', sample.event.length)))
            return true;
    }
    return false;
}

const Reader reader_perf_script = {"perf-script", "the samples that perf script prints", recognise,
                                   .read = read_samples};
