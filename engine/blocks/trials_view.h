/* Shows the table of a block of trials (blocks/trials.h). */
#pragma once

#include "blocks/display.h"

typedef struct {
    const char *main;         /* the column that is charted, and compared between labels */
    const char *caption;      /* of the chart */
    const char *const *quiet; /* columns that are left to a `table` block, ending with NULL */
} TrialsView;

/* Adds a table of modest width, a chart unless VIEW has no caption, and what the instruments show. */
bool trials_present(const Outcome *outcome, const TrialsView *view, Display *display, GError **error);

/* "fast, threads=4", for ROW of TABLE, which is OUTCOME's or has its labels and variables. The variable
 * EXCEPT, if not NULL, is left out. */
char *trials_row_title(const Outcome *outcome, const Table *table, size_t row, const char *except);
