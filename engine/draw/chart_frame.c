#include "draw/chart_frame.h"

#include "base/template.h"
#include "draw/chart_key.h"
#include "draw/chart_mark_layout.h"
#include "draw/chart_text.h"

#include <math.h>

enum { WIDEST_SIDE_LABEL_PX = 200, SHARED_MARGIN_PX = 84 };

static void append_style(GString *script, int height_px, bool square_ends) {
    g_autofree char *height = g_strdup_printf("%d", height_px);
    g_autofree char *width = g_strdup_printf("%d", CHART_WIDTH_PX);
    template_fill(
        script, "chart.gp",
        (Slot[]){
            {"width", width}, {"height", height}, {"ends", square_ends ? "butt" : "rounded"}, {NULL, NULL}});
}

void chart_append_style(GString *script, int height_px) {
    append_style(script, height_px, false);
}

void chart_append_label(GString *script, const char *text, double width_px, const char *format, ...) {
    g_autofree char *fitted = chart_text_fit(text, width_px);
    g_string_append(script, "set label ");
    chart_append_string(script, fitted);
    g_string_append(script, " front at ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(script, format, arguments);
    va_end(arguments);
    g_string_append_c(script, '\n');
}

Frame frame_upright(ChartData *data) {
    axis_divide(&data->y, PLOT_HEIGHT_PX, false);
    return (Frame){.left_px = fmax(axis_widest_tick_px(&data->y) + GAP_PX + EDGE_PX,
                                   data->x.fixed ? SHARED_MARGIN_PX : 36),
                   .right_px = 36,
                   .plot_height_px = PLOT_HEIGHT_PX};
}

Frame frame_sideways(ChartData *data, double group_px, double right_px) {
    size_t count = data->x.categories->len;
    double label_px = axis_widest_category_px(&data->x);
    double heading_px = label_px > WIDEST_SIDE_LABEL_PX ? LINE_PX : 0;
    Frame frame = {.left_px = fmax(heading_px ? 0 : label_px + 16, data->y.low == 0 ? 16 : 32),
                   .right_px = right_px,
                   .plot_height_px = count * (group_px + heading_px),
                   .sideways = true,
                   .heading = heading_px / (group_px + heading_px)};
    data->x.low = count - 0.5;
    data->x.high = -0.5;
    axis_divide(&data->y, frame_plot_width_px(&frame), true);
    return frame;
}

double frame_plot_width_px(const Frame *frame) {
    return CHART_WIDTH_PX - frame->left_px - frame->right_px;
}

static void append_categories(GString *script, const Frame *frame, const ChartData *data) {
    g_string_append(script, "set border 0\nset grid xtics noytics\n");
    bool has_zero = !data->y.logarithmic && data->y.low <= 0 && data->y.high >= 0;
    for (guint i = 0; i < data->x.categories->len; i++) {
        const char *name = data->x.categories->pdata[i];
        if (has_zero)
            g_string_append_printf(script, "set arrow from 0, %.4f to 0, %.4f nohead front lc rgb muted\n",
                                   i - 0.5 + frame->heading * 1.1, i + 0.5);
        if (frame->heading)
            chart_append_label(script, name, CHART_WIDTH_PX - 30, "graph 0, first %.4f offset 0.6, 0",
                               i - 0.5 + frame->heading * 0.7);
        else
            chart_append_label(script, name, WIDEST_SIDE_LABEL_PX, "graph 0, first %u right offset -1, 0", i);
    }
}

double frame_append(GString *script, const Frame *frame, const ChartData *data) {
    const Axis *across = frame->sideways ? &data->y : &data->x, *up = frame->sideways ? &data->x : &data->y;
    g_autofree char *across_title = axis_title(across);
    g_autofree char *up_title = axis_title(up);
    MarkLayout marks = marks_lay_out(frame, data);
    int legend_rows = key_rows(frame, data) + frame->extra_rows;
    int rows = legend_rows + (*up_title != '\0') + marks.rows_above;
    double top_px = rows * LINE_PX + (frame->sideways ? EDGE_PX : GAP_PX) + (rows ? EDGE_PX : 0);
    double list_px = marks.rows_below * LINE_PX;
    double bottom_px = (*across_title ? 2 : 1) * LINE_PX + GAP_PX + EDGE_PX + list_px;
    double height_px = ceil(top_px + frame->plot_height_px + bottom_px);

    append_style(script, (int)height_px, frame->square_ends);
    g_string_append_printf(script,
                           "unset key\nset lmargin at screen %.4f\nset rmargin at screen %.4f\n"
                           "set tmargin at screen %.4f\nset bmargin at screen %.4f\n",
                           frame->left_px / CHART_WIDTH_PX, 1 - frame->right_px / CHART_WIDTH_PX,
                           1 - top_px / height_px, bottom_px / height_px);
    axis_append(script, across, 'x');
    axis_append(script, up, 'y');
    if (frame->sideways)
        append_categories(script, frame, data);
    else if (across->kind != AXIS_CATEGORIES && across->ticks->len)
        g_string_append(script, "set xtics scale 0.5\n");
    chart_append_label(script, across_title, frame_plot_width_px(frame), "graph 0.5, screen %.4f center",
                       (LINE_PX / 2.0 + list_px) / height_px);
    chart_append_label(script, up_title, CHART_WIDTH_PX - 2 * EDGE_PX, "screen %.4f, %.4f",
                       (double)EDGE_PX / CHART_WIDTH_PX, 1 - (legend_rows + 0.7) * LINE_PX / height_px);
    key_append(script, frame, data, height_px);
    marks_append(script, &marks, frame, data, height_px);
    return height_px;
}

Layers layers_begin(GString *script) {
    return (Layers){script, g_string_new("plot "), 0};
}

void layers_add(Layers *layers, GString *rows, const char *format, ...) {
    if (!rows->len)
        return;
    g_string_append_printf(layers->script, "$layer%d << END\n%sEND\n", layers->count, rows->str);
    g_string_truncate(rows, 0);
    g_string_append_printf(layers->command, "%s$layer%d ", layers->count ? ", " : "", layers->count);
    layers->count++;
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(layers->command, format, arguments);
    va_end(arguments);
}

void layers_end(Layers *layers) {
    if (!layers->count)
        g_string_append(layers->command, "NaN");
    g_string_append_printf(layers->script, "%s\n", layers->command->str);
    g_string_free(layers->command, TRUE);
}
