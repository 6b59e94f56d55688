/* All that surrounds the data: size, margins, legend, titles and marks. It is laid out here in pixels, since
 * gnuplot cannot know the page's font. */
#pragma once

#include "draw/chart_data.h"

enum { CHART_WIDTH_PX = 640, CHART_HEIGHT_PX = 360, PLOT_HEIGHT_PX = 260, LINE_PX = 22 };
enum { EDGE_PX = 4, GAP_PX = 10, WIDEST_NAME_PX = 290 };

/* How the key shows a series. */
typedef enum { SWATCH_POINT, SWATCH_LINE, SWATCH_AREA } Swatch;

typedef struct {
    double left_px, right_px; /* the margins */
    double plot_height_px;
    bool sideways;  /* the data's x runs down the page, and its y across */
    double heading; /* sideways: the part of each category that its name takes up, if that stands above it */
    bool square_ends; /* of lines */
    Swatch swatch;
    int extra_rows; /* left free at the top, for a key of the type's own */
} Frame;

/* A frame for x across the page. Divides the y axis, whose ticks decide the margin. */
Frame frame_upright(ChartData *data);
/* A frame for x down the page, in categories that are each GROUP_PX high, and more if their names need a line
 * of their own. Divides the y axis. */
Frame frame_sideways(ChartData *data, double group_px, double right_px);
double frame_plot_width_px(const Frame *frame);
/* Starts a script, once both axes are divided. Returns the height of the figure in pixels. */
double frame_append(GString *script, const Frame *frame, const ChartData *data);

/* Appends the command that writes TEXT, shortened to WIDTH_PX. FORMAT gives the position and the style. */
void chart_append_label(GString *script, const char *text, double width_px, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* Appends the terminal and the look that all charts share. */
void chart_append_style(GString *script, int height_px);

/* The layers of the one plot command that ends a script. */
typedef struct {
    GString *script;
    GString *command;
    int count;
} Layers;

Layers layers_begin(GString *script);
/* Draws ROWS, if there are any, as FORMAT says ("with lines"), and empties them. */
void layers_add(Layers *layers, GString *rows, const char *format, ...) G_GNUC_PRINTF(3, 4);
void layers_end(Layers *layers);
