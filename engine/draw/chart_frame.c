#include "draw/chart_frame.h"

#include "base/template.h"
#include "draw/chart_key.h"
#include "draw/chart_text.h"

#include <math.h>

/* Text above the plot, placed before the height of the figure is known. */
typedef struct {
    const char *text;
    double x_px, width_px;
    int row;
} Placed;

void chart_append_style(GString *script, int height_px) {
    g_autofree char *height = g_strdup_printf("%d", height_px);
    g_autofree char *width = g_strdup_printf("%d", CHART_WIDTH_PX);
    template_fill(script, "chart.gp", (Slot[]){{"width", width}, {"height", height}, {NULL, NULL}});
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
    return (Frame){.left_px = fmax(axis_widest_tick_px(&data->y) + GAP_PX + EDGE_PX, 36),
                   .right_px = 36,
                   .plot_height_px = PLOT_HEIGHT_PX};
}

double frame_plot_width_px(const Frame *frame) {
    return CHART_WIDTH_PX - frame->left_px - frame->right_px;
}

static bool is_vertical(const Frame *frame, const Mark *mark) {
    return mark->on_x != frame->sideways;
}

/* The label of a vertical mark is centred over it, in the lowest row that has room. */
static int place_marks(const Frame *frame, const ChartData *data, Placed *labels) {
    double filled_px[MOST_MARKS] = {0};
    int rows = 0;
    for (guint i = 0; i < data->marks->len; i++) {
        const Mark *mark = &g_array_index(data->marks, Mark, i);
        if (!is_vertical(frame, mark))
            continue;
        double fraction = axis_fraction(mark->on_x ? &data->x : &data->y, mark->at);
        double width_px = fmin(chart_text_width_px(mark->label), WIDEST_NAME_PX);
        double x_px = frame->left_px + fraction * frame_plot_width_px(frame);
        x_px = CLAMP(x_px, width_px / 2, CHART_WIDTH_PX - width_px / 2);
        int row = 0;
        while (filled_px[row] > 0 && filled_px[row] > x_px - width_px / 2)
            row++;
        filled_px[row] = x_px + width_px / 2 + GAP_PX;
        labels[i] = (Placed){mark->label, x_px, width_px, row};
        rows = MAX(rows, row + 1);
    }
    return rows;
}

static void append_marks(GString *script, const Frame *frame, const ChartData *data, const Placed *labels) {
    const char *line = "nohead front lc rgb muted lw 1.2 dt (5, 8)";
    double below = -1, indent_px = 0;
    for (guint i = 0; i < data->marks->len; i++) {
        const Mark *mark = &g_array_index(data->marks, Mark, i);
        double at = axis_place(mark->on_x ? &data->x : &data->y, mark->at);
        if (is_vertical(frame, mark)) {
            double top = 1 + labels[i].row * LINE_PX / frame->plot_height_px;
            g_string_append_printf(script, "set arrow from first %.16g, graph 0 to first %.16g, graph 1 %s\n",
                                   at, at, line);
            chart_append_label(script, mark->label, labels[i].width_px,
                               "screen %.4f, graph %.4f center offset 0, 0.55 tc rgb muted",
                               labels[i].x_px / CHART_WIDTH_PX, top);
            continue;
        }
        /* A label that would touch the one below it moves along its line. */
        double fraction = axis_fraction(mark->on_x ? &data->x : &data->y, mark->at);
        double width_px = fmin(chart_text_width_px(mark->label), WIDEST_NAME_PX);
        bool crowded = fabs(fraction - below) * frame->plot_height_px < LINE_PX;
        if (!crowded || indent_px + width_px > frame_plot_width_px(frame))
            indent_px = EDGE_PX;
        g_string_append_printf(script, "set arrow from graph 0, first %.16g to graph 1, first %.16g %s\n", at,
                               at, line);
        chart_append_label(script, mark->label, width_px,
                           "graph %.4f, first %.16g offset 0, 0.5 tc rgb muted",
                           indent_px / frame_plot_width_px(frame), at);
        indent_px += width_px + GAP_PX;
        below = fraction;
    }
}

void frame_append(GString *script, const Frame *frame, const ChartData *data) {
    const Axis *across = frame->sideways ? &data->y : &data->x, *up = frame->sideways ? &data->x : &data->y;
    g_autofree char *across_title = axis_title(across);
    g_autofree char *up_title = axis_title(up);
    Placed labels[MOST_MARKS] = {0};
    int legend_rows = key_rows(frame, data);
    int rows = legend_rows + (*up_title != '\0') + place_marks(frame, data, labels);
    double top_px = rows * LINE_PX + (frame->sideways ? EDGE_PX : GAP_PX) + (rows ? EDGE_PX : 0);
    double bottom_px = (*across_title ? 2 : 1) * LINE_PX + GAP_PX + EDGE_PX;
    double height_px = ceil(top_px + frame->plot_height_px + bottom_px);

    chart_append_style(script, (int)height_px);
    g_string_append_printf(script,
                           "unset key\nset lmargin at screen %.4f\nset rmargin at screen %.4f\n"
                           "set tmargin at screen %.4f\nset bmargin at screen %.4f\n",
                           frame->left_px / CHART_WIDTH_PX, 1 - frame->right_px / CHART_WIDTH_PX,
                           1 - top_px / height_px, bottom_px / height_px);
    axis_append(script, across, 'x');
    axis_append(script, up, 'y');
    chart_append_label(script, across_title, frame_plot_width_px(frame), "graph 0.5, screen %.4f center",
                       LINE_PX / 2.0 / height_px);
    chart_append_label(script, up_title, CHART_WIDTH_PX - 2 * EDGE_PX, "screen %.4f, %.4f",
                       (double)EDGE_PX / CHART_WIDTH_PX, 1 - (legend_rows + 0.7) * LINE_PX / height_px);
    key_append(script, frame, data, height_px);
    append_marks(script, frame, data, labels);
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
    g_string_append_printf(layers->script, "%s\n", layers->command->str);
    g_string_free(layers->command, TRUE);
}
