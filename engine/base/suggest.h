/* "Did you mean": offer a Suggester each name that would have been right, then ask it for the hint.
 *
 *     g_auto(Suggester) names = suggester_for(typed);
 *     for (...) suggester_offer(&names, name);
 *     fail(error, "there is no block \"%s\"%s", typed, suggester_hint(&names));
 */
#pragma once

#include <glib.h>

/* Of names that a notebook can both define and misspell by the thousand, offer only so many. */
enum { SUGGESTER_ENOUGH = 1000 };

typedef struct {
    const char *typed;
    size_t typed_length;
    guint64 positions[256]; /* for each byte, a bit wherever TYPED has it in either case */
    char *nearest;          /* NULL while nothing offered is plausible */
    size_t distance;
    size_t offered;
    GString *choices;
    char *hint;
} Suggester;

Suggester suggester_for(const char *typed);
void suggester_offer(Suggester *suggester, const char *name);
/* `; did you mean "x"?`, or `; choose from a, b, c` when none is near and they are few, or "". */
const char *suggester_hint(Suggester *suggester);
void suggester_clear(Suggester *suggester);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Suggester, suggester_clear)
