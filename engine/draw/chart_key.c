#include "draw/chart_key.h"

#include "draw/chart_text.h"

#include <math.h>

enum {
    COLOURS = 12,
    POINT_SWATCH_PX = 16,
    LINE_SWATCH_PX = 30,
    MOST_ENTRIES = MOST_SERIES + MOST_CURVES + 1
};

/* The entries are the series, then the curves, then the meaning of hollow points. */
typedef struct {
    const char *text;
    double x_px, swatch_px;
    int row;
} Entry;

int chart_colour(size_t series) {
    return (int)(series % COLOURS) + 1;
}

int chart_dash(size_t series) {
    return (int)(series / COLOURS) + 1;
}

double chart_opacity(size_t series) {
    return series < COLOURS ? 1 : 0.45;
}

int chart_point_type(size_t series) {
    static const int shapes[] = {7, 5, 9, 13, 11};
    return shapes[series % G_N_ELEMENTS(shapes)];
}

char *chart_curve_style(const ChartData *data, size_t curve) {
    static const char *const dashes[] = {"14, 10", "6, 8", "16, 8, 2, 8"};
    if (series_is_ideal(&g_array_index(data->curves, Series, curve)))
        return g_strdup("lc rgb muted lw 1.2 dt (3, 8)");
    size_t rank = 0;
    for (size_t i = 0; i < curve; i++)
        rank += !series_is_ideal(&g_array_index(data->curves, Series, i));
    return g_strdup_printf("lt %d lw 1.7 dt (%s)", chart_colour(data->series->len + rank),
                           dashes[rank % G_N_ELEMENTS(dashes)]);
}

/* Returns how many there are. */
static size_t place_entries(const Frame *frame, const ChartData *data, Entry *entries) {
    size_t count = 0;
    for (guint i = 0; i < data->series->len; i++)
        entries[count++] =
            (Entry){g_array_index(data->series, Series, i).name,
                    .swatch_px = frame->swatch == SWATCH_LINE ? LINE_SWATCH_PX : POINT_SWATCH_PX};
    for (guint i = 0; i < data->curves->len; i++)
        entries[count++] = (Entry){g_array_index(data->curves, Series, i).name, .swatch_px = LINE_SWATCH_PX};
    if (data->hollow)
        entries[count++] = (Entry){data->hollow, .swatch_px = POINT_SWATCH_PX};
    double x_px = EDGE_PX;
    int row = 0;
    for (Entry *entry = entries; entry < entries + count; entry++) {
        double width_px = entry->swatch_px + fmin(chart_text_width_px(entry->text), WIDEST_NAME_PX);
        if (x_px + width_px > CHART_WIDTH_PX) {
            x_px = EDGE_PX;
            row++;
        }
        entry->x_px = x_px;
        entry->row = row;
        x_px += width_px + GAP_PX;
    }
    return count > 1 ? count : 0;
}

int key_rows(const Frame *frame, const ChartData *data) {
    Entry entries[MOST_ENTRIES];
    size_t count = place_entries(frame, data, entries);
    return count ? entries[count - 1].row + 1 : 0;
}

static void append_stroke(GString *script, double x, double y, const char *style) {
    g_string_append_printf(script, "set arrow from screen %.4f, %.4f rto screen %.4f, 0 nohead front %s\n", x,
                           y, (LINE_SWATCH_PX - 7.0) / CHART_WIDTH_PX, style);
}

static void append_swatch(GString *script, const Frame *frame, const ChartData *data, size_t index, double x,
                          double y) {
    size_t series = data->series->len;
    double middle = x + (double)EDGE_PX / CHART_WIDTH_PX;
    if (index >= series + data->curves->len) {
        chart_append_label(script, "", 1, "screen %.4f, %.4f point lc rgb muted pt 6 ps 1 lw 1.5", middle, y);
    } else if (index >= series || frame->swatch == SWATCH_LINE) {
        g_autofree char *style =
            index >= series ? chart_curve_style(data, index - series)
                            : g_strdup_printf("lt %d lw 2.5 dt %d", chart_colour(index), chart_dash(index));
        append_stroke(script, x, y, style);
    } else {
        int square = chart_opacity(index) < 1 ? 4 : 5;
        chart_append_label(script, "", 1, "screen %.4f, %.4f point lt %d pt %d ps 1", middle, y,
                           chart_colour(index),
                           frame->swatch == SWATCH_AREA ? square : chart_point_type(index));
    }
}

void key_append(GString *script, const Frame *frame, const ChartData *data, double height_px) {
    Entry entries[MOST_ENTRIES];
    size_t count = place_entries(frame, data, entries);
    for (size_t i = 0; i < count; i++) {
        const Entry *entry = &entries[i];
        double y = 1 - (entry->row + 0.6) * LINE_PX / height_px;
        append_swatch(script, frame, data, i, entry->x_px / CHART_WIDTH_PX, y);
        chart_append_label(script, entry->text, WIDEST_NAME_PX, "screen %.4f, %.4f offset 0, -0.05",
                           (entry->x_px + entry->swatch_px - 2) / CHART_WIDTH_PX, y);
    }
}
