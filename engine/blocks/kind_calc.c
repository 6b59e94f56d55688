/* {calc}: names values, and shows the working. */
#include "base/text.h"
#include "blocks/body_lines.h"
#include "blocks/display.h"
#include "blocks/skip.h"
#include "calc/working.h"
#include "draw/value_html.h"
#include "model/table.h"

enum { ROWS_SHOWN = 20, LONGEST_SHOWN_ROWS = 1000 };

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    (void)error;
    lines_evaluate(outcome, scope, true);
    outcome->value = value_record();
    for (size_t i = 0; i < outcome->lines->len; i++) {
        const Line *line = outcome->lines->pdata[i];
        if (line->name)
            value_set(outcome->value, line->name, value_ref(line->value));
    }
    return true;
}

static void show_line(const Line *line, const Scope *scope, Display *display) {
    g_autoptr(GString) html = g_string_new("<div class=\"calculation\"><div>");
    working_append(html, line->name, line->expression, scope, line->value);
    if (line->value->type == VALUE_QUANTITY)
        uncertainty_append_html(html, &line->value->quantity);
    g_string_append(html, "</div>");
    if (line->comment)
        markup_printf(html, "<p class=\"remark\">%s</p>", line->comment);
    if (line->value->type == VALUE_UNAVAILABLE) {
        g_autofree char *reason = skip_brief(line->value->unavailable.reason);
        markup_printf(html, "<p class=\"remark\">Unavailable: %s</p>", reason);
    }
    g_string_append(html, "</div>\n");
    display_add(display, EXHIBIT_MARKUP, NULL, html->str);
    /* A longer table is raw data, such as a stretch of a log. Its first rows say little, and may be private.
     */
    if (line->value->type == VALUE_TABLE && table_rows(line->value->table) <= LONGEST_SHOWN_ROWS)
        display_table(display, line->name, value_ref(line->value), ROWS_SHOWN);
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    (void)error;
    for (size_t i = 0; outcome->lines && i < outcome->lines->len; i++) {
        const Line *line = outcome->lines->pdata[i];
        if (line->expression)
            show_line(line, outcome->scope, display);
    }
    return true;
}

const Kind kind_calc = {.name = "calc",
                        .summary = "works out \"name = expression\" lines",
                        .role = ROLE_COMPUTES,
                        .compute = compute,
                        .present = present};
