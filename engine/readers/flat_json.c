#include "readers/flat_json.h"

#include "readers/slice.h"

static void skip(Slice *rest, size_t count) {
    *rest = (Slice){rest->start + count, rest->length - count};
}

/* With the spaces after it. */
static bool take_mark(Slice *rest, char mark) {
    if (!rest->length || *rest->start != mark)
        return false;
    do
        skip(rest, 1);
    while (rest->length && *rest->start == ' ');
    return true;
}

static bool take_text(Slice *rest, Slice *text) {
    if (!rest->length || *rest->start != '"')
        return false;
    char *at = rest->start + 1, *end = slice_end(*rest);
    while (at < end && *at >= ' ' && *at <= '~' && *at != '"' && *at != '\\')
        at++;
    *text = slice_between(rest->start + 1, at);
    *rest = slice_between(at, end);
    return take_mark(rest, '"');
}

static size_t take_digits(Slice *rest) {
    size_t count = 0;
    while (count < rest->length && g_ascii_isdigit(rest->start[count]))
        count++;
    skip(rest, count);
    return count;
}

static bool take_decimal(Slice *rest, Slice *number) {
    char *start = rest->start;
    size_t leading = take_digits(rest);
    if (!leading || (leading > 1 && *start == '0'))
        return false;
    *number = (Slice){start, leading};
    if (!slice_starts(*rest, "."))
        return true;
    skip(rest, 1);
    size_t decimals = take_digits(rest);
    /* A status may be written as 200.0. */
    if (decimals > 1 || rest->start[-1] != '0')
        *number = slice_between(start, rest->start);
    return decimals > 0;
}

static bool take_value(Slice *rest, Slice *value) {
    static const char *const words[] = {"null", "true", "false"};
    if (slice_starts(*rest, "\""))
        return take_text(rest, value);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (slice_starts(*rest, words[i])) {
            skip(rest, strlen(words[i]));
            *value = (Slice){0};
            return true;
        }
    }
    return take_decimal(rest, value);
}

size_t flat_json_cut(Slice text, FlatMember members[FLAT_JSON_MOST_MEMBERS]) {
    size_t count = 0;
    for (bool more = take_mark(&text, '{'); more; more = take_mark(&text, ','), count++)
        if (count == FLAT_JSON_MOST_MEMBERS || !take_text(&text, &members[count].key) ||
            !take_mark(&text, ':') || !take_value(&text, &members[count].value))
            return 0;
    take_mark(&text, ' ');
    return take_mark(&text, '}') && !text.length ? count : 0;
}
