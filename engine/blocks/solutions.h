/* Solutions within code: the lines from a comment BEGIN SOLUTION to a comment END SOLUTION. */
#pragma once

#include "blocks/evaluation.h"

#define WITHHELD_MACHINE_CODE "The machine code is left out, since it would give a solution away."

#define SOLUTION_GAP '\x1A'

extern const Kind kind_c;

bool source_has_solution(const char *source);
/* Adds a mistake for each marker that lacks its partner. SOURCE starts at START. */
void source_check_markers(const char *source, Place start, Mistakes *mistakes);
/* SOURCE with each solution replaced by a comment and a stub. One that never ends takes the rest of the text.
 */
char *source_without_solutions(const char *source);
/* The same without stubs, and with every other line where it was. */
char *source_blank_solutions(const char *source);
/* SOURCE with each solution replaced by SOLUTION_GAP. */
char *source_with_gaps(const char *source);

/* Whether OUTCOME's block is a c block with a solution or of the teacher's edition, or names one above it,
 * directly or through other c blocks. */
bool outcome_rests_on_solution(const Outcome *outcome, const Evaluation *evaluation);
