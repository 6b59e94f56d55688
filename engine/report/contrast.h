/* The same measurement in several records, as rows of ratios and verdicts. */
#pragma once

#include "model/table.h"

/* "A" for the first record. Interned. */
const char *contrast_letter(size_t index);

/* VALUES has what one name means in each of COUNT records, or NULL where it is missing. They are tables of
 * measurements, or records of quantities. Gives a row for each quantity that the first shares with another.
 */
Table *contrast_ratios(const Value *const *values, size_t count);
/* The first measurement of such tables, in the columns `case`, `record` and one named after it. */
Table *contrast_headline(const Value *const *values, size_t count);
/* Of records of facts: a row for each that is not the same in all, with a column for each record. */
Table *contrast_facts(const Value *const *values, size_t count, const char *heading);
