/* Cutting up lines without copying them. Inline, since the readers of stacks do so millions of times. */
#pragma once

#include "readers/input.h"

static inline char *slice_end(Slice text) {
    return text.start + text.length;
}

static inline Slice slice_between(char *start, const char *end) {
    return (Slice){start, end - start};
}

static inline bool slice_starts(Slice text, const char *prefix) {
    return text.length >= strlen(prefix) && memcmp(text.start, prefix, strlen(prefix)) == 0;
}

static inline bool slice_ends(Slice text, const char *suffix) {
    size_t length = strlen(suffix);
    return text.length >= length && memcmp(slice_end(text) - length, suffix, length) == 0;
}

static inline bool slice_equal(Slice one, Slice other) {
    return one.length == other.length && memcmp(one.start, other.start, one.length) == 0;
}

static inline bool slice_is(Slice text, const char *word) {
    return text.length == strlen(word) && slice_starts(text, word);
}

/* Where PART first occurs, or NULL. */
static inline char *slice_find(Slice text, const char *part) {
    return memmem(text.start, text.length, part, strlen(part));
}

/* The first quote before END that no backslash escapes, or NULL. */
static inline char *closing_quote(char *start, char *end) {
    for (char *quote = start; (quote = memchr(quote, '"', end - quote)); quote++) {
        char *escapes = quote;
        while (escapes > start && escapes[-1] == '\\')
            escapes--;
        if ((quote - escapes) % 2 == 0)
            return quote;
    }
    return NULL;
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline Slice slice_trim(Slice text) {
    while (text.length && is_blank(*text.start))
        text.start++, text.length--;
    while (text.length && is_blank(text.start[text.length - 1]))
        text.length--;
    return text;
}

/* Takes the first word of REST. It is empty if there is none. */
static inline Slice slice_take_word(Slice *rest) {
    char *start = rest->start, *end = slice_end(*rest);
    while (start < end && is_blank(*start))
        start++;
    char *stop = start;
    while (stop < end && !is_blank(*stop))
        stop++;
    *rest = slice_between(stop, end);
    return slice_between(start, stop);
}

/* Whether TEXT is a whole number of at most 20 digits, which any 64-bit counter fits. */
static inline bool slice_to_count(Slice text, double *count) {
    double sum = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!g_ascii_isdigit(text.start[i]))
            return false;
        sum = sum * 10 + (text.start[i] - '0');
    }
    *count = sum;
    return text.length > 0 && text.length <= 20;
}
