/* How series look, and the key above the plot that tells them apart. */
#pragma once

#include "draw/chart_frame.h"

/* The line type of a series. Colours come round again, and dashes and paler fills then tell series apart. */
int chart_colour(size_t series);
int chart_dash(size_t series);
double chart_opacity(size_t series);
/* The shape of its points, so that colour is never the only difference. */
int chart_point_type(size_t series);
/* "lt 2 lw 1.6 dt (6, 8)". */
char *chart_curve_style(const ChartData *data, size_t curve);

/* 0 if there is nothing to tell apart. */
int key_rows(const Frame *frame, const ChartData *data);
void key_append(GString *script, const Frame *frame, const ChartData *data, double height_px);
