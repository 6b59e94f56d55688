/* Names of threads, symbols and modules may hold spaces, digits and brackets. So a sample's line is read
 * outwards from its time or its event, and a frame's line inwards from both ends. */
#include "readers/stack_line.h"

/* perf pads a period to ten columns, and a thread's id to seven at most. */
enum { MOST_WORDS = 16, PERIOD_COLUMNS = 10, ADDRESS_COLUMNS = 16 };

static bool consists_of_digits_and(Slice word, char one, char other) {
    for (size_t i = 0; i < word.length; i++)
        if (!g_ascii_isdigit(word.start[i]) && word.start[i] != one && word.start[i] != other)
            return false;
    return word.length > 0;
}

static bool is_hexadecimal(Slice word) {
    size_t i = slice_starts(word, "0x") ? 2 : 0, first = i;
    while (i < word.length && g_ascii_isxdigit(word.start[i]))
        i++;
    return i == word.length && i > first;
}

static bool is_time(Slice word) {
    return slice_ends(word, ":") && consists_of_digits_and(word, '.', ':') &&
           memchr(word.start, '.', word.length);
}

static bool is_id(Slice word) {
    return consists_of_digits_and(word, '/', '-');
}

static bool is_cpu(Slice word) {
    return slice_starts(word, "[") && consists_of_digits_and(word, '[', ']');
}

static Slice thread_name(const Slice *words, size_t count) {
    count -= count && is_cpu(words[count - 1]);
    count -= count && is_id(words[count - 1]);
    return slice_between(words[0].start, count ? slice_end(words[count - 1]) : words[0].start);
}

static void parse_after_time(Slice rest, SampleLine *sample) {
    sample->rest = rest;
    Slice word = slice_take_word(&rest);
    /* An address may be all digits too, but it is padded wider. */
    bool is_narrow = rest.start - sample->rest.start < ADDRESS_COLUMNS;
    Slice after = rest, next = slice_take_word(&after);
    if ((is_narrow || slice_ends(next, ":")) && slice_to_count(word, &sample->period)) {
        sample->has_period = true;
        sample->rest = rest;
        word = next;
        rest = after;
    }
    if (slice_ends(word, ":")) {
        sample->event = (Slice){word.start, word.length - 1};
        sample->rest = rest;
    }
}

/* COUNT if there is none. A word with a colon that follows no number may be part of a thread's name. */
static size_t find_event(const Slice *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (slice_ends(words[i], ":") && i && (is_id(words[i - 1]) || is_cpu(words[i - 1])))
            return i;
    return count <= 2 && slice_ends(words[count - 1], ":") ? count - 1 : count;
}

/* COUNT if there is none. */
static size_t find_address(Slice line, const Slice *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (slice_end(words[i]) - (i ? slice_end(words[i - 1]) : line.start) > ADDRESS_COLUMNS &&
            is_hexadecimal(words[i]))
            return i;
    return count;
}

static bool parse_without_time(Slice line, const Slice *words, size_t count, SampleLine *sample) {
    size_t at = find_event(words, count);
    if (at < count) {
        sample->event = (Slice){words[at].start, words[at].length - 1};
        sample->rest = slice_between(slice_end(words[at]), slice_end(line));
    } else if ((at = find_address(line, words, count)) < count) {
        sample->rest = slice_between(at ? slice_end(words[at - 1]) : line.start, slice_end(line));
    } else if (count > 1 && !is_id(words[count - 1]) && !is_cpu(words[count - 1])) {
        return false;
    }
    const char *column = at > 1 ? slice_end(words[at - 2]) : line.start;
    sample->has_period = at && slice_end(words[at - 1]) - column >= PERIOD_COLUMNS &&
                         slice_to_count(words[at - 1], &sample->period);
    sample->thread = thread_name(words, at - sample->has_period);
    return true;
}

bool sample_line_parse(Slice line, SampleLine *sample) {
    Slice none = {line.start, 0}, rest = line, words[MOST_WORDS];
    *sample = (SampleLine){.thread = none, .event = none, .rest = none};
    size_t count = 0;
    for (; count < MOST_WORDS && (words[count] = slice_take_word(&rest)).length; count++) {
        if (is_time(words[count])) {
            sample->has_time = true;
            sample->thread = thread_name(words, count);
            parse_after_time(rest, sample);
            return true;
        }
    }
    return count && parse_without_time(line, words, count, sample);
}

/* Takes " (module)" off the end of TEXT. The module may hold parentheses: "(/bin/proxy (deleted))". */
static Slice take_module(Slice *text) {
    char *end = slice_end(*text);
    int depth = 0;
    for (char *at = end; slice_ends(*text, ")") && at-- > text->start;) {
        if (*at != '(' && *at != ')')
            continue;
        depth += *at == ')' ? 1 : -1;
        bool starts_word = *at == '(' && (at == text->start || at[-1] == ' ');
        if (starts_word && (depth <= 0 || at[1] == '/')) {
            *text = slice_trim(slice_between(text->start, at));
            return slice_between(at + 1, end - 1);
        }
        if (depth == 0)
            break;
    }
    return (Slice){end, 0};
}

static Slice without_offset(Slice symbol) {
    char *plus = memrchr(symbol.start, '+', symbol.length);
    bool has_offset =
        plus && is_hexadecimal(slice_between(plus + 1, slice_end(symbol))) && g_ascii_isdigit(plus[1]);
    return has_offset ? slice_between(symbol.start, plus) : symbol;
}

static FrameLine frame_at(Slice address, Slice rest) {
    rest = slice_trim(rest);
    Slice module = take_module(&rest);
    return (FrameLine){address, without_offset(rest), module};
}

bool frame_line_parse(Slice line, FrameLine *frame) {
    Slice address = slice_take_word(&line);
    *frame = frame_at(address, line);
    return is_hexadecimal(address);
}

FrameLine frame_line_of_bpf(Slice line) {
    FrameLine frame;
    /* "add" and "face" are names. */
    if (!frame_line_parse(line, &frame) ||
        (frame.address.length < 12 && !g_ascii_isdigit(*frame.address.start) &&
         !(frame.symbol.length && frame.module.length)))
        return frame_at((Slice){line.start, 0}, line);
    /* bpftrace repeats an address that has no symbol. */
    if (slice_starts(frame.symbol, "0x"))
        frame.symbol.length = 0;
    return frame;
}

static FrameKind kind_of(const FrameLine *frame, Slice file) {
    if (slice_is(file, "inlined"))
        return FRAME_INLINED;
    if ((frame->address.length == 16 && slice_starts(frame->address, "ff")) ||
        slice_starts(file, "[kernel") || slice_starts(file, "vmlinux") || slice_ends(file, ".ko"))
        return FRAME_KERNEL;
    if ((slice_starts(file, "perf-") && slice_ends(file, ".map")) || slice_starts(file, "jitted-"))
        return FRAME_JIT;
    return FRAME_FUNCTION;
}

uint32_t frame_line_intern(const FrameLine *frame, Profile *profile) {
    char *slash = memrchr(frame->module.start, '/', frame->module.length);
    Slice file = slash ? slice_between(slash + 1, slice_end(frame->module)) : frame->module;
    if (frame->symbol.length && !slice_is(frame->symbol, "[unknown]"))
        return profile_frame(profile, frame->symbol.start, frame->symbol.length, kind_of(frame, file));
    if (slice_starts(file, "["))
        return profile_frame(profile, file.start, file.length, FRAME_NOTE);
    g_autofree char *name =
        file.length ? g_strdup_printf("[%.*s]", (int)file.length, file.start) : g_strdup("[unknown]");
    return profile_frame(profile, name, strlen(name), FRAME_NOTE);
}
