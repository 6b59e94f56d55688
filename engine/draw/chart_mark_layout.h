/* Draws the marks of a chart, with labels that do not collide. */
#pragma once

#include "draw/chart_frame.h"

/* Vertical marks are labelled above the plot. If that takes too much room, they are numbered there, and
 * listed below the figure. */
typedef struct {
    struct {
        double x_px;
        int row;
    } labels[MOST_MARKS];
    int rows_above, rows_below;
} MarkLayout;

MarkLayout marks_lay_out(const Frame *frame, const ChartData *data);
void marks_append(GString *script, const MarkLayout *layout, const Frame *frame, const ChartData *data,
                  double height_px);
