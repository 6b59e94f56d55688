/* A CSV file that perfnote and a person's spreadsheet take turns to write. Every cell is text, and none that
 * was read is dropped. */
#pragma once

#include "base/error.h"

typedef GHashTable MarksRow; /* from heading to text */

typedef struct {
    GPtrArray *headings;
    GPtrArray *rows; /* of MarksRow */
    char separator;  /* as it was found, so that the same spreadsheet opens it again */
    bool decimal_commas;
} MarksFile;

/* A missing file has no rows. Fails unless the first row holds each of REQUIRED, which ends with NULL. */
MarksFile *marks_file_read(const char *path, const char *const *required, GError **error);
void marks_file_free(MarksFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MarksFile, marks_file_free)

/* The columns LEADING come first, and then the file's others. */
bool marks_file_write(const MarksFile *file, const GPtrArray *leading, const char *path, GError **error);

MarksRow *marks_row_new(void);
/* Borrowed; empty if the row has no such cell. */
const char *marks_cell(MarksRow *row, const char *heading);
void marks_set(MarksRow *row, const char *heading, const char *text);
/* NaN makes the cell empty. */
void marks_set_number(const MarksFile *file, MarksRow *row, const char *heading, double number);
