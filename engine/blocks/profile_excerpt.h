/* The source that a program's debug information points to, as far as a page may show it: the bodies of the
 * notebook's c blocks, and files under the project root. */
#pragma once

#include "blocks/plan.h"
#include "profile/inlines.h"

typedef struct Excerpts Excerpts;

/* Reads each file once. PLAN is borrowed. */
Excerpts *excerpts_new(const Plan *plan);
void excerpts_free(Excerpts *excerpts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Excerpts, excerpts_free)

/* The line at POSITION, in the edition with SOLUTIONS or in the one without; NULL if it may not be shown or
 * cannot be read. Borrowed. */
const char *excerpt_line(Excerpts *excerpts, Position position, bool solutions);
/* Whether the block or file around POSITION differs between the editions. */
bool excerpt_has_solution(Excerpts *excerpts, Position position);
