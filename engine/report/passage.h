/* Questions and answers as HTML, for a page that is no one notebook's. */
#pragma once

#include "blocks/plan.h"

/* The body of BLOCK, which belongs to PLAN, with its values from SCOPE. A mistake is shown where it is.
 * Formulas are left for passages_typeset, since KaTeX is slow to start. */
char *passage_html(const Plan *plan, const Block *block, const Scope *scope);

/* Typesets all their formulas at once. PASSAGES holds the address of each text, which may be replaced. */
void passages_typeset(const GPtrArray *passages, const Plan *plan);
