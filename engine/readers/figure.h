/* Numbers as tools print them in their reports. */
#pragma once

#include "readers/input.h"

/* The number that starts WORD, with a point or the comma of some locales; *REST is what follows it. NaN
 * unless WORD starts with a digit. */
double figure_parse(Slice word, Slice *rest);

/* What follows valgrind's "==PID==", or NULL for a line of the program's own. */
const char *valgrind_message(const char *line);
/* Moves *TEXT past its next count, such as 1,024, or gives NaN. A change since an earlier leak check,
 * "(+16)", is passed over. */
double valgrind_take_count(const char **text);
