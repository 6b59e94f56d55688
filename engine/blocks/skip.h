/* Why something was skipped. A reason reads "CAUSE; REMEDY", and what follows from it puts "... was skipped:
 * " in front. One missing tool can skip most of a page, which should give the remedy only once. */
#pragma once

/* REASON without the blocks that passed it on. Borrowed from it. */
const char *skip_cause(const char *reason);
/* REASON without its remedy if it was passed on, and otherwise a copy. */
char *skip_brief(const char *reason);
