/* The picture has no viewBox: across it is in percent and down it is in pixels, so it fills any width without
 * stretching its text. Each box is a nested <svg>, which clips its label without needing an id. */
#include "draw/flame.h"

#include "base/template.h"
#include "base/text.h"
#include "draw/flame_data.h"
#include "draw/flame_look.h"

#include <libxml/xmlwriter.h>

enum { ROW_PX = 20, BASELINE_PX = 14, INSET_PX = 4, LINE_PX = 22, TOOLBAR_PX = 34, HEADING_PX = 30 };
/* How many characters of a label could fit across the widest screen. */
enum { CHARACTERS_ACROSS = 400 };

/* Shares of the picture's width. */
static const double narrowest_box = 0.001, narrowest_label = 0.03, narrowest_phone_label = 0.08;

typedef struct {
    const FlameBox *box;
    double left, width; /* shares of the picture's width */
} Placed;

typedef struct {
    xmlTextWriter *writer;
    const Flame *flame;
    const FlameLayout *layout;
    const FlameData *data;
    GArray *placed; /* of Placed: the boxes that are wide and low enough to draw */
    int rows;
    bool too_deep; /* there are boxes above FLAME_MOST_ROWS */
    int top_px;    /* of the part to be written next */
} Picture;

static void place_boxes(Picture *picture) {
    const FlameLayout *layout = picture->layout;
    double next_left[FLAME_MOST_ROWS + 1] = {0};
    for (guint i = 0; i < layout->boxes->len; i++) {
        const FlameBox *box = flame_box(layout, i);
        double width = flame_box_width(layout, box) / layout->width;
        if (box->depth >= FLAME_MOST_ROWS) {
            picture->too_deep |= width >= narrowest_box;
            continue;
        }
        Placed placed = {box, next_left[box->depth], width};
        next_left[box->depth + 1] = placed.left;
        next_left[box->depth] += width;
        if (width >= narrowest_box) {
            g_array_append_val(picture->placed, placed);
            picture->rows = MAX(picture->rows, (int)box->depth + 1);
        }
    }
}

/* The writer's only output is a GString, which cannot fail; so no result of it is checked. */
static int append_output(void *out, const char *bytes, int length) {
    g_string_append_len(out, bytes, length);
    return length;
}

static void open_element(Picture *picture, const char *name, const char *class) {
    xmlTextWriterStartElement(picture->writer, BAD_CAST name);
    if (class)
        xmlTextWriterWriteAttribute(picture->writer, BAD_CAST "class", BAD_CAST class);
}

static G_GNUC_PRINTF(3, 4) void attribute(Picture *picture, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    xmlTextWriterWriteAttribute(picture->writer, BAD_CAST name, BAD_CAST value);
}

/* TEXT, which may be NULL, must be clean. */
static void close_element(Picture *picture, const char *text) {
    if (text)
        xmlTextWriterWriteString(picture->writer, BAD_CAST text);
    xmlTextWriterEndElement(picture->writer);
}

static void write_element(Picture *picture, const char *name, const char *class, const char *text) {
    open_element(picture, name, class);
    close_element(picture, text);
}

/* Opens a line of text in the middle of a band of HEIGHT_PX. */
static void open_line(Picture *picture, const char *class, int height_px) {
    open_element(picture, "text", class);
    attribute(picture, "y", "%d", picture->top_px + (height_px - ROW_PX) / 2 + BASELINE_PX);
    picture->top_px += height_px;
}

static void write_key(Picture *picture, const char *shade, const char *words) {
    write_element(picture, "tspan", shade, "■");
    write_element(picture, "tspan", NULL, words);
}

static void write_change_legend(Picture *picture) {
    double most_points = 100 * flame_change_steps[FLAME_CHANGE_STEPS - 1];
    g_autofree char *grew = g_strdup_printf(" grew (to ±%g%s)\u2003", most_points,
                                            picture->flame->absolute ? "% of the larger total" : " points");
    write_element(picture, "tspan", NULL, "shrank ");
    for (int step = -FLAME_CHANGE_STEPS; step <= FLAME_CHANGE_STEPS; step++)
        write_element(picture, "tspan", flame_step_shade(step), "■");
    write_element(picture, "tspan", NULL, grew);
    if (flame_box(picture->layout, picture->layout->boxes->len - 1)->tally.weight == 0) {
        write_element(picture, "tspan", "vanished", "□");
        write_element(picture, "tspan", NULL, " vanished");
    }
}

/* A bit for each kind of frame whose colour needs explaining. */
static unsigned kinds_to_explain(const FlameLayout *layout) {
    unsigned kinds = 0;
    for (guint i = 0; i < layout->frames->len; i++)
        kinds |= 1U << flame_frame(layout, i)->kind;
    return kinds & ~(1U << FRAME_FUNCTION | 1U << FRAME_PROCESS);
}

static bool has_legend(const Picture *picture) {
    return picture->flame->base || kinds_to_explain(picture->layout);
}

static void write_kind_legend(Picture *picture) {
    unsigned kinds = kinds_to_explain(picture->layout);
    write_key(picture, "warm3", " function\u2003");
    for (FrameKind kind = 0; kind < FRAME_KINDS; kind++) {
        g_autofree char *words = g_strdup_printf(" %s\u2003", flame_kind_name(kind));
        if (kinds & 1U << kind)
            write_key(picture, flame_kind_name(kind), words);
    }
}

static void write_header(Picture *picture, const char *heading) {
    if (heading) {
        open_line(picture, "flame-heading", HEADING_PX);
        close_element(picture, heading);
    }
    g_autofree char *summary = flame_summary(picture->layout, picture->flame);
    g_autofree char *clean_summary = text_clean(summary, -1);
    open_element(picture, "svg", "flame-bar");
    attribute(picture, "y", "%d", picture->top_px);
    attribute(picture, "height", "%d", TOOLBAR_PX);
    open_element(picture, "text", NULL);
    attribute(picture, "y", "%d", (TOOLBAR_PX - ROW_PX) / 2 + BASELINE_PX);
    close_element(picture, clean_summary);
    close_element(picture, NULL);
    picture->top_px += TOOLBAR_PX;

    if (has_legend(picture)) {
        open_line(picture, "flame-legend", LINE_PX);
        if (picture->flame->base)
            write_change_legend(picture);
        else
            write_kind_legend(picture);
        close_element(picture, NULL);
    }
    if (picture->too_deep) {
        g_autofree char *note = g_strdup_printf("Stacks go on beyond these %d rows.", FLAME_MOST_ROWS);
        open_line(picture, "flame-legend flame-deeper", LINE_PX);
        close_element(picture, note);
    }
}

static void write_label(Picture *picture, const Placed *placed) {
    const char *name = flame_frame(picture->layout, placed->box->frame)->name;
    g_autofree char *label =
        g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), (glong)(placed->width * CHARACTERS_ACROSS)));
    open_element(picture, "text", placed->width < narrowest_phone_label ? "tight" : NULL);
    attribute(picture, "x", "%d", INSET_PX);
    attribute(picture, "y", "%d", BASELINE_PX);
    close_element(picture, label);
}

static void write_box(Picture *picture, const Placed *placed) {
    g_autofree char *tooltip = flame_tooltip(picture->layout, placed->box, picture->flame);
    open_element(picture, "svg", flame_box_shade(picture->layout, placed->box));
    attribute(picture, "x", "%.3f%%", 100 * placed->left);
    int depth = (int)placed->box->depth;
    attribute(picture, "y", "%d", (picture->flame->icicle ? depth : picture->rows - 1 - depth) * ROW_PX);
    attribute(picture, "width", "%.3f%%", 100 * placed->width);
    attribute(picture, "height", "%d", ROW_PX);
    write_element(picture, "title", NULL, tooltip);
    open_element(picture, "rect", NULL);
    attribute(picture, "width", "100%%");
    attribute(picture, "height", "%d", ROW_PX - 1);
    close_element(picture, NULL);
    if (placed->width >= narrowest_label)
        write_label(picture, placed);
    close_element(picture, NULL);
}

static void write_boxes(Picture *picture) {
    open_element(picture, "svg", "flame-boxes");
    attribute(picture, "y", "%d", picture->top_px);
    attribute(picture, "height", "%d", picture->rows * ROW_PX);
    for (guint i = 0; i < picture->placed->len; i++)
        write_box(picture, &g_array_index(picture->placed, Placed, i));
    close_element(picture, NULL);
}

static void write_data(Picture *picture) {
    write_element(picture, "metadata", "flame-key", picture->data->key);
    open_element(picture, "metadata", "flame-data");
    xmlTextWriterWriteRaw(picture->writer, BAD_CAST picture->data->boxes);
    close_element(picture, NULL);
    write_element(picture, "metadata", "flame-functions", picture->data->functions);
}

/* Inside a function, so that several saved graphs can be pasted into one document. */
char *flame_script(void) {
    return g_strconcat("(() => {\n", template_text("flame-tree.js"), template_text("flame-parts.js"),
                       template_text("flame.js"), "})();\n", NULL);
}

static void write_picture(Picture *picture, bool standalone) {
    g_autofree char *title = text_clean(picture->flame->title ? picture->flame->title : "Flame graph", -1);
    int height_px = (standalone ? HEADING_PX : 0) + TOOLBAR_PX +
                    (has_legend(picture) + picture->too_deep) * LINE_PX + picture->rows * ROW_PX;
    open_element(picture, "svg", "flame");
    attribute(picture, "xmlns", "http://www.w3.org/2000/svg");
    attribute(picture, "width", "100%%");
    attribute(picture, "height", "%d", height_px);
    attribute(picture, "role", "img");
    attribute(picture, "aria-label", "%s", title);
    if (standalone) {
        write_element(picture, "title", NULL, title);
        write_element(picture, "style", NULL, template_text("flame.css"));
    }
    write_header(picture, standalone ? title : NULL);
    write_boxes(picture);
    write_data(picture);
    g_autofree char *script = standalone ? flame_script() : NULL;
    if (script)
        write_element(picture, "script", NULL, script);
    close_element(picture, NULL);
}

static void append_picture(GString *out, Picture picture, bool standalone) {
    picture.writer = xmlNewTextWriter(xmlOutputBufferCreateIO(append_output, NULL, out, NULL));
    write_picture(&picture, standalone);
    xmlFreeTextWriter(picture.writer);
    g_string_append_c(out, '\n');
}

bool flame_draw(const Flame *flame, GString *in_page, GString *file, GError **error) {
    g_autoptr(FlameLayout) layout = flame_layout_new(flame, error);
    if (!layout)
        return false;
    g_auto(FlameData) data = flame_data(layout, flame, narrowest_box);
    g_autoptr(GArray) placed = g_array_new(FALSE, FALSE, sizeof(Placed));
    Picture picture = {.flame = flame, .layout = layout, .data = &data, .placed = placed};
    place_boxes(&picture);
    if (in_page)
        append_picture(in_page, picture, false);
    if (file)
        append_picture(file, picture, true);
    return true;
}
