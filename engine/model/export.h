/* Values for other programs to read. Numbers are in base units. docs/commands.md gives the formats. */
#pragma once

#include "model/table.h"

/* Both end with a newline. */
char *export_json(const Value *value);
char *export_csv(const Table *table);

/* Appends TEXT as one field of CSV, which a spreadsheet will not take for a formula. */
void csv_append_text(GString *csv, const char *text);
