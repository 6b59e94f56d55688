/* Which columns a chart shows when its author does not say. */
#pragma once

#include "draw/chart.h"
#include "draw/chart_groups.h"

/* What a type of chart makes of a table. */
typedef enum {
    SHAPE_SERIES,  /* a y for each x */
    SHAPE_GROUPS,  /* a sample of y for each x */
    SHAPE_SAMPLES, /* a sample of y, and no x */
    SHAPE_GRID,    /* a value or a count for each x and y */
} Shape;

/* Names of columns that exist, borrowed from the chart or its table. */
typedef struct {
    const char *x;      /* NULL: the number of the row, or one group of all rows */
    const char *weight; /* the count of a binned row or the value of a cell; or NULL */
    const char *hollow; /* or NULL */
    GPtrArray *y;       /* at least one; quantities of one dimension, except in a grid */
    GPtrArray *by;      /* a series for each combination of their values */
} ChartColumns;

/* COLUMNS is to be cleared even if this fails. */
bool chart_columns_choose(const Chart *chart, Shape shape, ChartColumns *columns, GError **error);
void chart_columns_clear(ChartColumns *columns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ChartColumns, chart_columns_clear)
