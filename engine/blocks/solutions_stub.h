/* What stands in the place of a solution. SOLUTION is its text, from its first marker to its last. */
#pragma once

#include <glib.h>

/* "Your code here.", in the same kind of comment as the marker. */
const char *stub_comment(const char *solution);
/* Appends that to CODE, which ends where the solution began. Then come the solution's `STUB: text` comments,
 * or else the least that keeps the code valid, given that REST follows. */
void stub_append(GString *code, const char *solution, const char *rest);
