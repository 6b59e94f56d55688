#include "base/suggest.h"

#include <stdint.h>
#include <string.h>

enum { LONGEST_NAME = 64, MOST_LISTED = 24 };

/* Edits from what was typed to NAME, ignoring case; swapping two neighbours is one edit. By Hyyrö, "A
 * bit-vector algorithm for computing Levenshtein and Damerau edit distances" (2003): a bit for each typed
 * character says whether a column of the usual table rises or falls there. */
static size_t edit_distance(const Suggester *suggester, const char *name) {
    size_t distance = suggester->typed_length, last = distance - 1;
    uint64_t rises = UINT64_MAX, falls = 0, level = 0, matched_before = 0;
    for (; *name; name++) {
        uint64_t matched = suggester->positions[(unsigned char)*name];
        uint64_t swapped = (~level & matched) << 1 & matched_before;
        level = (((matched & rises) + rises) ^ rises) | matched | falls | swapped;
        uint64_t grows = falls | ~(level | rises), shrinks = level & rises;
        distance += (grows >> last & 1) - (shrinks >> last & 1);
        grows = grows << 1 | 1;
        rises = shrinks << 1 | ~(level | grows);
        falls = grows & level;
        matched_before = matched;
    }
    return distance;
}

Suggester suggester_for(const char *typed) {
    Suggester suggester = {typed, strlen(typed), .distance = SIZE_MAX, .choices = g_string_new(NULL)};
    for (size_t i = 0; typed[i] && i < LONGEST_NAME; i++) {
        suggester.positions[(unsigned char)g_ascii_tolower(typed[i])] |= UINT64_C(1) << i;
        suggester.positions[(unsigned char)g_ascii_toupper(typed[i])] |= UINT64_C(1) << i;
    }
    return suggester;
}

void suggester_offer(Suggester *suggester, const char *name) {
    if (++suggester->offered <= MOST_LISTED)
        g_string_append_printf(suggester->choices, "%s%s", suggester->offered > 1 ? ", " : "", name);
    size_t typed_length = suggester->typed_length;
    size_t name_length = strlen(name);
    if (!typed_length || typed_length > LONGEST_NAME || name_length > LONGEST_NAME)
        return;
    size_t distance = edit_distance(suggester, name);
    if (distance >= suggester->distance)
        return;
    gboolean near = distance <= (typed_length + 2) / 3 && distance < MAX(typed_length, name_length);
    gboolean part = MIN(typed_length, name_length) >= 3 &&
                    (strstr(name, suggester->typed) || g_str_has_prefix(suggester->typed, name));
    if (near || part) {
        g_free(suggester->nearest);
        suggester->nearest = g_strdup(name);
        suggester->distance = distance;
    }
}

const char *suggester_hint(Suggester *suggester) {
    g_clear_pointer(&suggester->hint, g_free);
    if (suggester->nearest)
        suggester->hint = g_strdup_printf("; did you mean \"%s\"?", suggester->nearest);
    else if (suggester->offered && suggester->offered <= MOST_LISTED)
        suggester->hint = g_strdup_printf("; choose from %s", suggester->choices->str);
    return suggester->hint ? suggester->hint : "";
}

void suggester_clear(Suggester *suggester) {
    g_free(suggester->nearest);
    g_free(suggester->hint);
    g_string_free(suggester->choices, TRUE);
}
