/* The types of chart. Each writes the whole script for DATA, which it may change. */
#pragma once

#include "draw/chart_data.h"

bool chart_draw_areas(GString *script, ChartData *data, GError **error);
bool chart_draw_bars(GString *script, ChartData *data, GError **error);
bool chart_draw_boxes(GString *script, ChartData *data, GError **error);
bool chart_draw_cdf(GString *script, ChartData *data, GError **error);
bool chart_draw_heat_map(GString *script, ChartData *data, GError **error);
bool chart_draw_histogram(GString *script, ChartData *data, GError **error);
/* Whether DATA is one histogram whose rows give their own bins, from `low` to `high`; and its drawing, once
 * the axes are turned. */
bool chart_has_edges(const ChartData *data);
bool chart_draw_edges(GString *script, ChartData *data, GError **error);
bool chart_draw_percentiles(GString *script, ChartData *data, GError **error);
bool chart_draw_lines(GString *script, ChartData *data, GError **error);
bool chart_draw_scatter(GString *script, ChartData *data, GError **error);
