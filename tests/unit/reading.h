/* For the tests of readers. OPTION is "name=text", "columns.name=text" or NULL. Formats are recognised. */
#pragma once

#include "model/table.h"

/* Fails the test unless TEXT can be read. */
Value *read_text(const char *text, const char *option);
/* The same for tests/formats/NAME, which must be recognised as FORMAT and read to the last line. */
Value *read_file(const char *name, const char *format);
/* Fails the test unless reading TEXT fails with a message that holds PART. */
void assert_refused(const char *text, const char *option, const char *part);
double number_at(const Value *table, const char *column, size_t row);
