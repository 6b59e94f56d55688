/* Cells as a file gives them, gathered so that each column's type, unit and convention can be judged from all
 * of them. Whatever has rows of text, as CSV and JSON do, becomes a table through a sheet. */
#pragma once

#include "model/value.h"
#include "readers/input.h"

enum { SHEET_MOST_COLUMNS = 1000, SHEET_MOST_CELLS = 50000000 };

typedef struct {
    char *heading;
    GString *cells; /* each ends in a NUL */
    size_t length;
} SheetColumn;

typedef struct {
    Input *input;
    GPtrArray *columns; /* of SheetColumn */
    GArray *lines;      /* the size_t line of each row */
    bool commas_likely; /* the file's style leaves open whether 1.234 is a thousand and more */
} Sheet;

Sheet *sheet_new(Input *input);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

/* These two fail past the limits. A column is borrowed. */
SheetColumn *sheet_add_column(Sheet *sheet, const char *heading, GError **error);
bool sheet_add_row(Sheet *sheet, size_t line, GError **error);
/* Each sets the cell of COLUMN in the last row, once. TEXT is UTF-8. A cell that is never set is a gap. */
void sheet_set_text(const Sheet *sheet, SheetColumn *column, const char *text);
void sheet_set_number(const Sheet *sheet, SheetColumn *column, double number);

/* The next cell at *CURSOR, which starts at a column's cells: its text, or NULL and its *NUMBER. */
const char *sheet_next_cell(const SheetColumn *column, const char **cursor, double *number);

/* The table, by the options `columns`, `decimal`, `dates` and `zone`. */
Value *sheet_to_table(const Sheet *sheet, const Value *options, GError **error);
/* The same, where the format knows TYPES: a record like the option `columns`, which overrides it. */
Value *sheet_to_typed_table(const Sheet *sheet, const Value *types, const Value *options, GError **error);
