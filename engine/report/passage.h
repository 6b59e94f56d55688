/* Questions and answers as HTML, for a page that is no one notebook's. */
#pragma once

#include "blocks/plan.h"
#include "report/cache.h"

/* Typesets at once the maths in the questions, answers and solutions of PLANS. End with cache_close. */
Cache *passages_prepare(const GPtrArray *plans);

/* The body of BLOCK, which belongs to PLAN, with its values from SCOPE. A mistake is shown where it is. */
char *passage_html(Cache *cache, const Plan *plan, const Block *block, const Scope *scope);
