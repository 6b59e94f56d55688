/* Turns a table into a gnuplot script. Nothing here runs gnuplot: see draw/gnuplot.h. */
#pragma once

#include "model/table.h"

/* The names of the types, ending with NULL. */
extern const char *const chart_types[];

/* Every member but TABLE may be NULL, and is then chosen to suit the data. */
typedef struct {
    const Table *table;
    const char *type;
    const char *x;
    const char *const *y; /* columns of one dimension, ending with NULL */
    const char *by;       /* a series for each value of this column */
    const Value *marks;   /* bounds or events to draw in: a quantity, a list or record of them, or a table */
    const char *value;    /* the column that colours a heat map, which otherwise counts rows */
    const Value *x_range,
        *y_range;     /* lists of the two ends. With X_RANGE, all charts have the same margins */
    const char *zone; /* of a time axis: "Europe/Oslo", "+02:00"; by default, the one that is shown */
    bool stacked;     /* bars stand on each other, as areas always do */
    const char *x_label, *y_label;
    const char *log; /* the logarithmic axes: "x", "y", "xy" or "none" */
    /* Models: the column X, and a column for each dashed line behind the data. One called "ideal" is muted,
     * and may leave the plot. */
    const Table *curves;
    const char
        *hollow; /* a column of truths: where it holds, points are hollow, and the key gives its name */
} Chart;

/* The domain of the error that says why there is nothing to draw, which is not the author's mistake. */
#define CHART_EMPTY (g_quark_from_static_string("perfnote-chart-empty"))

/* Fails with a message for the notebook's author. */
char *chart_script(const Chart *chart, GError **error);

/* Appends TABLE as the datablock $NAME, in base units, with a header row of its column names. */
void chart_append_datablock(GString *script, const char *name, const Table *table);
