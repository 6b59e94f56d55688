#include "base/suggest.h"

#include <stdint.h>
#include <string.h>

enum { LONGEST_NAME = 64, MOST_LISTED = 24 };

/* Edits between A and B, ignoring case; swapping two neighbours is one edit (optimal string alignment). */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    uint8_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            int replace = edits[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            int best = MIN(replace, MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[a_length][b_length];
}

Suggester suggester_for(const char *typed) {
    return (Suggester){.typed = typed, .distance = SIZE_MAX, .choices = g_string_new(NULL)};
}

void suggester_offer(Suggester *suggester, const char *name) {
    if (++suggester->offered <= MOST_LISTED)
        g_string_append_printf(suggester->choices, "%s%s", suggester->offered > 1 ? ", " : "", name);
    size_t typed_length = strlen(suggester->typed);
    size_t name_length = strlen(name);
    if (typed_length > LONGEST_NAME || name_length > LONGEST_NAME)
        return;
    size_t distance = edit_distance(suggester->typed, typed_length, name, name_length);
    gboolean near = distance <= (typed_length + 2) / 3 && distance < MAX(typed_length, name_length);
    gboolean part = MIN(typed_length, name_length) >= 3 &&
                    (strstr(name, suggester->typed) || g_str_has_prefix(suggester->typed, name));
    if ((near || part) && distance < suggester->distance) {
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
