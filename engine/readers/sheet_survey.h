/* What the cells of one column of a sheet say, before a convention is chosen for them. */
#pragma once

#include "readers/cell.h"
#include "readers/sheet.h"

typedef struct {
    const Sheet *sheet;
    const SheetColumn *source;
    char *name;
    CellType type; /* never CELL_GAP */
    Unit unit;
    double *under[CONVENTIONS]; /* a row each, in base units; NaN for a gap */
    bool *is_local;             /* a row each: whether it is a time without an offset */
    /* The first row that breaks each convention, and the first that both read but differently; or NO_ROW. */
    size_t breaks[CONVENTIONS], ambiguous;
} Survey;

#define NO_ROW SIZE_MAX

/* Fills in a SURVEY that has its sheet, source and name. DECLARED is its entry in the option `columns`, or
 * NULL. Fails at a cell that does not suit the column. */
bool survey_take(Survey *survey, const char *declared, GError **error);
void survey_clear(Survey *survey);

/* Fails with the place and text of the cell in ROW, and then the rest of the message. */
bool survey_fail_at(const Survey *survey, size_t row, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
