/* Listings of source or machine code, each row shaded by its share of a profile. */
#pragma once

#include "model/table.h"

typedef enum { HEAT_LINES, HEAT_INSTRUCTIONS } HeatKind;

/* The HTML for FUNCTION's rows of a profile's `lines` or `instructions`. NULL if TABLE has none, or is not
 * such a table. */
char *heat_html(const Table *table, const char *function, HeatKind kind);
