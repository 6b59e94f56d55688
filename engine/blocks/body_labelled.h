/* A body of `label: text` lines. */
#pragma once

#include "blocks/block.h"

typedef struct {
    char *label; /* the text itself, if the line has no label */
    char *text;
    int line; /* within the body, from 1 */
} Labelled;

/* An array of at least one Labelled. Blank lines and comments are skipped, and a backslash continues a line.
 * A label may be neither repeated nor the name of a field of COLUMNS. */
GArray *labelled_parse(const Block *block, const Value *columns, GError **error);
