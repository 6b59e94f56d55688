/* For formats that are CSV with habits of their own. */
#pragma once

#include "readers/sheet.h"

/* The cells of INPUT, under its headings. RESPELL, unless it is NULL, gives a new spelling of a cell, or NULL
 * to keep it. */
Sheet *csv_sheet_read(Input *input, char *(*respell)(const char *cell), GError **error);
