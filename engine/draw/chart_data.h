/* What a chart shows, whatever its type: series of points, on two axes, with marks. */
#pragma once

#include "draw/chart_axis.h"
#include "draw/chart_columns.h"

enum { MOST_SERIES = 24, MOST_CURVES = 12, MOST_MARKS = 40 };

/* Larger numbers are gaps, since the span of an axis must not overflow. */
#define LARGEST_DRAWN 1e300

typedef struct {
    double x, y;              /* Y is NaN in a gap */
    const Quantity *measured; /* borrowed from the table; NULL in a gap or a packed column */
    double base;              /* where its bar or band starts: 0 unless it is stacked */
    double weight;            /* how many rows it stands for, or the value of its cell in a grid */
    bool hollow;
} Point;

typedef struct {
    char *name;
    GArray *points; /* of Point, in order of X except in a grid */
} Series;

typedef struct {
    char *label;
    double at, end; /* equal unless it is a span */
    bool on_x;
} Mark;

typedef struct {
    const Chart *chart;
    Axis x, y;
    GArray *series;          /* of Series */
    GArray *curves;          /* of Series */
    const char *hollow;      /* what hollow points mean, if there are any */
    GArray *marks;           /* of Mark, in order of AT */
    bool x_repeats;          /* within a series */
    const char *weight_name; /* or NULL if each weight is 1 */
    Unit weight_unit;
} ChartData;

/* Chooses the columns that CHART leaves open, and reads them. The axes span the points, their intervals and
 * the marks. For SHAPE_SAMPLES, whose axes the type makes, marks and ranges are left to it. */
ChartData *chart_data_new(const Chart *chart, Shape shape, GError **error);
void chart_data_free(ChartData *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChartData, chart_data_free)

/* Sets a CHART_EMPTY error, and returns false. */
bool chart_fail_empty(GError **error, const char *reason);

GArray *series_points(const ChartData *data, size_t series);
bool series_is_ideal(const Series *curve);
/* Orders doubles, and Points, which start with their x. */
int chart_compare_x(const void *a, const void *b);
/* The cells of ROW. Without X, its number stands in. */
Point point_of_row(const Column *x, const Column *y, size_t row);
/* False if POINT has no finite 95% interval. */
bool point_interval(const Point *point, double *low, double *high);
/* Makes categories of the distinct values on the x axis, for a type that spaces them evenly. */
void chart_data_categorize(ChartData *data);
/* The distinct values of x, in order. */
GArray *chart_data_distinct_x(const ChartData *data);

/* Moves all points into one category without a name. */
void chart_data_pool(ChartData *data);
/* Gives a series a gap where others have rows and it has none. X must not repeat. */
void chart_data_mark_gaps(ChartData *data);
/* Puts each series on top of those before it: a point's y becomes the top of its band. */
void chart_data_stack(ChartData *data);

/* Fixes AXIS to RANGE, a list of its two ends, unless that is NULL or unavailable. OPTION names it in errors.
 */
bool axis_fix_range(Axis *axis, const Value *range, const char *option, GError **error);
/* Adds CURVES, as Chart describes them. */
bool chart_data_add_curves(ChartData *data, const Table *curves, const char *x_name, GError **error);
/* Adds MARKS, as Chart describes them, to the axis of their dimension. */
bool chart_data_add_marks(ChartData *data, const Value *marks, GError **error);
