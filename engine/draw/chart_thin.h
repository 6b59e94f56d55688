/* Cuts points down to what the eye can tell apart. The axes must be divided first. */
#pragma once

#include "draw/chart_data.h"

/* Keeps the lowest and the highest point in each of COLUMNS strips. */
void thin_line(GArray *points, const Axis *x, int columns);
/* Keeps the extremes, and one point in each cell of a grid, so that outliers outlast crowds. */
void thin_cloud(GArray *points, const ChartData *data, int columns);
/* Keeps the rows where the whole stack is lowest and highest in each strip, so that its bands still meet. */
void thin_stack(ChartData *data, int columns);
