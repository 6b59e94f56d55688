/* Names for the cells and rows of a table, by which a chart groups them. */
#pragma once

#include "model/table.h"

/* A TEXTS column that names each row by its cells in the columns NAMES: "mutex, threads = 4". */
Column *chart_groups(const Table *table, const GPtrArray *names);

/* Whether COLUMN has a cell of TYPE. */
bool column_holds(const Column *column, ValueType type);
/* A TEXTS column that names each cell of COLUMN, so that equal cells share a code. */
Column *column_as_texts(const Column *column);

/* The unit to show the round values of a sweep in: sizes that are multiples of 1,024 read best in KiB. */
Unit sweep_unit(const Column *column);
