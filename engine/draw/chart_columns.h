/* Which columns a chart shows when its author does not say. */
#pragma once

#include "draw/chart.h"

/* Names of columns that exist, borrowed from the chart or its table. */
typedef struct {
    const char *x;      /* NULL: the number of the row */
    const char *by;     /* or NULL */
    const char *hollow; /* or NULL */
    GPtrArray *y;       /* at least one, all quantities of one dimension; the caller frees the array */
} ChartColumns;

bool chart_columns_choose(const Chart *chart, ChartColumns *columns, GError **error);

/* Whether COLUMN has a cell of TYPE. */
bool column_holds(const Column *column, ValueType type);
/* A TEXTS column that names each cell of COLUMN, so that equal cells share a code. */
Column *column_as_texts(const Column *column);
