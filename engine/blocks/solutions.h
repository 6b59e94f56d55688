/* Solutions within C source: the lines from a comment BEGIN SOLUTION to a comment END SOLUTION. */
#pragma once

#include "base/error.h"

bool source_has_solution(const char *source);
/* SOURCE with each solution replaced by a comment. One that never ends takes the rest of the text. */
char *source_without_solutions(const char *source);
