/* Keeps client addresses, users, referrers and query strings off the page and out of the record. */
#pragma once

#include "model/table.h"
#include "readers/input.h"

/* As input_reject, but only the shape of LINE is kept: its punctuation, keys, date, method and status. */
void log_reject(Input *input, Slice line);

/* COLUMN with "…" for each email address, and each password or session in a URL, unless the option `private`
 * has its NAME. */
Column *log_without_credentials(const Column *column, const char *name, const Value *options, Input *input);

/* TABLE without the columns that are private by their names, without credentials, and with its URLs cut at
 * the query, as far as the option `private` does not ask for them. A table with no time in it is no log, and
 * stays whole. */
Table *log_without_private(const Table *table, const Value *options, Input *input);
