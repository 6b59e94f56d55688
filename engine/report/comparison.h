/* The built-in notebook of `perfnote compare`. It has no block that executes. */
#pragma once

#include "model/record.h"

/* Records are called A, B, C and so on, and each is a series of a chart, which can tell so many apart. */
enum { MOST_COMPARED = 24 };

/* The Markdown of a notebook that sets RECORDS, from record_read_whole, beside the first of them. NAMES says
 * where each came from. PARAMS gains the tables and profiles that it cites, so that no text of a record ever
 * becomes Markdown. */
char *comparison_notebook(const GPtrArray *records, char *const *names, Value *params);
