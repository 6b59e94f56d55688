/* What the text in one cell of a table means. */
#pragma once

#include "readers/heading.h"

typedef enum { CELL_GAP, CELL_NUMBER, CELL_INSTANT, CELL_TRUTH, CELL_TEXT, CELL_TYPES } CellType;

/* Numbers and dates are each written in two conventions: with a decimal point or a comma, and with the day
 * or the month first. */
enum { POINT = 0, COMMA = 1, DAY_FIRST = 0, MONTH_FIRST = 1, CONVENTIONS = 2 };

typedef struct {
    CellType type;
    double under[CONVENTIONS]; /* its number under each convention; NaN under one that it breaks */
    const char *unit;          /* of a number: the rest of the text, which may be empty or no unit at all */
    gunichar currency;         /* of a number: the sign before or after it, or 0 */
    bool is_local;             /* of an instant: it has no offset, and was taken as UTC */
} Cell;

/* TEXT has no space around it. */
Cell cell_parse(const char *text);
/* The instant COUNT seconds, milliseconds, microseconds or nanoseconds after 1970, as its size shows. */
Cell cell_of_epoch(double count);

/* Seconds since 1970 for a date with an optional time and zone, which is otherwise UTC. False if it is no
 * date under either convention. */
bool instant_parse(const char *text, double under[CONVENTIONS], bool *is_local);
