#include "draw/chart_text.h"

#include "base/text.h"
#include "draw/chart.h"

#include <math.h>
#include <string.h>

/* Backquotes run even inside double quotes, so punctuation is written in octal. After a leading zero
 * gnuplot 5 reads up to four digits and gnuplot 6 three, so a digit that follows an escape is escaped too. */
void chart_append_string(GString *script, const char *text) {
    g_autofree char *clean = text_clean(text, -1);
    g_string_append_c(script, '"');
    bool escaped = false;
    for (const char *byte = clean; *byte; byte++) {
        if (!g_ascii_isdigit(*byte))
            escaped = !g_ascii_isalpha(*byte) && !strchr(" .,_-", *byte);
        g_string_append_printf(script, escaped ? "\\%03o" : "%c", (guchar)*byte);
        /* gnuplot would copy "&#x" into the SVG unescaped, and take "\U+221E" for a character. An
         * invisible word joiner prevents both. */
        if (g_str_has_prefix(byte, "&#x") || g_str_has_prefix(byte, "\\U+"))
            g_string_append(script, "\u2060");
    }
    g_string_append_c(script, '"');
}

/* For a wide sans font at 17 px, the size that chart.css gives to phones. */
static double character_width_px(gunichar character) {
    bool ascii = character < 128;
    if (g_unichar_iswide(character) || (ascii && strchr("mwMW@%", (int)character)))
        return 17;
    if (ascii && strchr(" .,:;'|!/()-fijlrt", (int)character))
        return 6;
    return g_unichar_isupper(character) ? 12.5 : 10.5;
}

double chart_text_width_px(const char *text) {
    double width_px = 0;
    for (; *text; text = g_utf8_next_char(text))
        width_px += character_width_px(g_utf8_get_char(text));
    return width_px;
}

char *chart_text_fit(const char *text, double width_px) {
    g_autofree char *line = g_strdelimit(text_clean(text, -1), "\n\t", ' ');
    if (chart_text_width_px(line) <= width_px)
        return g_steal_pointer(&line);
    const char *head = line, *tail = line + strlen(line);
    double room_px = width_px - character_width_px('W');
    for (bool from_head = true; head < tail; from_head = !from_head) {
        const char *next = from_head ? head : g_utf8_prev_char(tail);
        room_px -= character_width_px(g_utf8_get_char(next));
        if (room_px < 0)
            break;
        if (from_head)
            head = g_utf8_next_char(head);
        else
            tail = next;
    }
    return g_strdup_printf("%.*s…%s", (int)(head - line), line, tail);
}

static void append_cell(GString *script, const Column *column, size_t row) {
    const char *text = column_text(column, row);
    const Value *cell = column->cells ? column->cells->pdata[row] : NULL;
    double number = column_number(column, row);
    if (text)
        chart_append_string(script, text);
    else if (isfinite(number))
        g_string_append_printf(script, "%.16g", number);
    else if (cell && cell->type == VALUE_TRUTH && cell->truth.verdict != VERDICT_INCONCLUSIVE)
        g_string_append_c(script, cell->truth.verdict == VERDICT_HOLDS ? '1' : '0');
    else
        g_string_append(script, "NaN");
}

/* Every line starts with a quote or a number, so none can be taken for the end. */
void chart_append_datablock(GString *script, const char *name, const Table *table) {
    size_t width = table_width(table), rows = table_rows(table);
    g_string_append_printf(script, "$%s << END\n", name);
    for (size_t i = 0; i < width; i++) {
        chart_append_string(script, table_name(table, i));
        g_string_append_c(script, i + 1 < width ? ' ' : '\n');
    }
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < width; i++) {
            append_cell(script, table_column(table, i), row);
            g_string_append_c(script, i + 1 < width ? ' ' : '\n');
        }
    }
    g_string_append(script, "END\n");
}
