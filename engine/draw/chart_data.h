/* What a chart shows, whatever its type: series of points, on two axes, with marks. */
#pragma once

#include "draw/chart.h"
#include "draw/chart_axis.h"

enum { MOST_SERIES = 24, MOST_CURVES = 12, MOST_MARKS = 40 };

/* Larger numbers are gaps, since the span of an axis must not overflow. */
#define LARGEST_DRAWN 1e300

typedef struct {
    double x, y;              /* Y is NaN in a gap */
    const Quantity *measured; /* borrowed from the table; NULL in a gap or a packed column */
    double base;              /* where its bar or band starts: 0 unless it is stacked */
    bool hollow;
} Point;

typedef struct {
    char *name;
    GArray *points; /* of Point, in order of X */
} Series;

typedef struct {
    char *label;
    double at;
    bool on_x;
} Mark;

typedef struct {
    Axis x, y;
    GArray *series;     /* of Series */
    GArray *curves;     /* of Series */
    const char *hollow; /* what hollow points mean, if there are any */
    GArray *marks;      /* of Mark, in order of AT */
    bool x_repeats;     /* within a series */
} ChartData;

/* Chooses the columns that CHART leaves open, and reads them. The axes span the points, their intervals and
 * the marks. */
ChartData *chart_data_new(const Chart *chart, GError **error);
void chart_data_free(ChartData *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChartData, chart_data_free)

/* Sets a CHART_EMPTY error, and returns false. */
bool chart_fail_empty(GError **error, const char *reason);

GArray *series_points(const ChartData *data, size_t series);
bool series_is_ideal(const Series *curve);
/* Orders doubles, and Points, which start with their x. */
int chart_compare_x(const void *a, const void *b);
/* False if POINT has no finite 95% interval. */
bool point_interval(const Point *point, double *low, double *high);
/* Makes categories of the distinct values on the x axis, for a type that spaces them evenly. */
void chart_data_categorize(ChartData *data);
/* The distinct values of x, in order. */
GArray *chart_data_distinct_x(const ChartData *data);

/* Puts each series on top of those before it: a point's y becomes the top of its band. */
void chart_data_stack(ChartData *data);

/* Adds MARKS, as Chart describes them, to the axis of their dimension. */
bool chart_data_add_marks(ChartData *data, const Value *marks, GError **error);
