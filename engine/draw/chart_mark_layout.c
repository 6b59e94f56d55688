#include "draw/chart_mark_layout.h"

#include "draw/chart_text.h"

#include <math.h>

enum { MOST_ROWS_OF_WORDS = 2, LIST_INDENT_PX = 30 };

static bool is_vertical(const Frame *frame, const Mark *mark) {
    return mark->on_x != frame->sideways;
}

static const Axis *axis_of(const ChartData *data, const Mark *mark) {
    return mark->on_x ? &data->x : &data->y;
}

static double fraction_at(const Axis *axis, double value) {
    double fraction = axis_fraction(axis, value);
    return CLAMP(fraction, 0, 1);
}

static char *label_text(const Mark *mark, bool numbered, int number) {
    return numbered ? g_strdup_printf("%d", number) : g_strdup(mark->label);
}

/* Each label is centred over its mark, in the lowest row that has room. False if one is too long. */
static bool place_labels(MarkLayout *layout, const Frame *frame, const ChartData *data, bool numbered) {
    double filled_px[MOST_MARKS] = {0};
    int count = 0;
    *layout = (MarkLayout){0};
    for (guint i = 0; i < data->marks->len; i++) {
        const Mark *mark = &g_array_index(data->marks, Mark, i);
        if (!is_vertical(frame, mark))
            continue;
        g_autofree char *text = label_text(mark, numbered, ++count);
        double half_px = chart_text_width_px(text) / 2;
        if (half_px > WIDEST_NAME_PX / 2.0)
            return false;
        double middle =
            (fraction_at(axis_of(data, mark), mark->at) + fraction_at(axis_of(data, mark), mark->end)) / 2;
        double x_px = frame->left_px + middle * frame_plot_width_px(frame);
        x_px = CLAMP(x_px, half_px, CHART_WIDTH_PX - half_px);
        int row = 0;
        while (filled_px[row] > 0 && filled_px[row] > x_px - half_px)
            row++;
        filled_px[row] = x_px + half_px + (numbered ? 1 : GAP_PX);
        layout->labels[i].x_px = x_px;
        layout->labels[i].row = row;
        layout->rows_above = MAX(layout->rows_above, row + 1);
    }
    layout->rows_below = numbered ? count : 0;
    return true;
}

MarkLayout marks_lay_out(const Frame *frame, const ChartData *data) {
    MarkLayout layout;
    if (!place_labels(&layout, frame, data, false) || layout.rows_above > MOST_ROWS_OF_WORDS)
        place_labels(&layout, frame, data, true);
    return layout;
}

static void append_shape(GString *script, const Axis *axis, const Mark *mark, bool vertical) {
    double from = fraction_at(axis, mark->at), to = fraction_at(axis, mark->end);
    g_autofree char *corners = vertical ? g_strdup_printf("from graph %.4f, 0 to graph %.4f, 1", from, to)
                                        : g_strdup_printf("from graph 0, %.4f to graph 1, %.4f", from, to);
    if (fabs(to - from) > 0.003)
        g_string_append_printf(
            script, "set object rectangle %s front fc rgb muted fs transparent solid 0.16 noborder\n",
            corners);
    else
        g_string_append_printf(script, "set arrow %s nohead front lc rgb muted lw 1.2 dt (5, 8)\n", corners);
}

static void append_list_item(GString *script, const char *number, const char *label, double y) {
    chart_append_label(script, number, INFINITY, "screen %.4f, %.4f right tc rgb muted",
                       (double)(LIST_INDENT_PX - EDGE_PX) / CHART_WIDTH_PX, y);
    chart_append_label(script, label, CHART_WIDTH_PX - LIST_INDENT_PX - EDGE_PX, "screen %.4f, %.4f",
                       (double)(LIST_INDENT_PX + EDGE_PX) / CHART_WIDTH_PX, y);
}

void marks_append(GString *script, const MarkLayout *layout, const Frame *frame, const ChartData *data,
                  double height_px) {
    double below = -1, indent_px = 0;
    int count = 0;
    for (guint i = 0; i < data->marks->len; i++) {
        const Mark *mark = &g_array_index(data->marks, Mark, i);
        append_shape(script, axis_of(data, mark), mark, is_vertical(frame, mark));
        if (is_vertical(frame, mark)) {
            g_autofree char *text = label_text(mark, layout->rows_below > 0, ++count);
            chart_append_label(script, text, INFINITY,
                               "screen %.4f, graph %.4f center offset 0, 0.55 tc rgb muted",
                               layout->labels[i].x_px / CHART_WIDTH_PX,
                               1 + layout->labels[i].row * LINE_PX / frame->plot_height_px);
            if (layout->rows_below)
                append_list_item(script, text, mark->label,
                                 (layout->rows_below - count + 0.5) * LINE_PX / height_px);
            continue;
        }
        /* A label that would touch the one below it moves along its line. */
        double fraction = fraction_at(axis_of(data, mark), mark->end);
        double width_px = fmin(chart_text_width_px(mark->label), WIDEST_NAME_PX);
        bool crowded = fabs(fraction - below) * frame->plot_height_px < LINE_PX;
        if (!crowded || indent_px + width_px > frame_plot_width_px(frame))
            indent_px = EDGE_PX;
        chart_append_label(script, mark->label, width_px, "graph %.4f, %.4f offset 0, 0.5 tc rgb muted",
                           indent_px / frame_plot_width_px(frame), fraction);
        indent_px += width_px + GAP_PX;
        below = fraction;
    }
}
