#include "draw/heat.h"

#include "base/text.h"
#include "draw/highlight.h"

#include <math.h>

/* A listing longer than LONGEST_WHOLE keeps only the rows around those that were sampled. */
enum { LONGEST_WHOLE = 40, CONTEXT_ROWS = 3 };

static const struct {
    const char *title, *place, *code, *language;
} kinds[] = {
    [HEAT_LINES] = {"by line", "file", "source", "c"},
    [HEAT_INSTRUCTIONS] = {"by instruction", "symbol", "instruction", "asm"},
};

typedef struct {
    const Column *place, *line, *code, *self, *total;
    const Column *target; /* or NULL */
    const char *language;
    size_t first, end; /* the function's rows */
    double hottest;
} Listing;

static const char *text_at(const Column *column, size_t row) {
    const char *text = column_text(column, row);
    return text ? text : "";
}

static void append_share(GString *html, double share) {
    if (share >= 0.0005)
        markup_printf(html, "<td>%.1f%%</td>", 100 * share);
    else
        g_string_append(html, share > 0 ? "<td>&lt;0.1%</td>" : "<td></td>");
}

static void append_row(GString *html, const Listing *listing, size_t row) {
    double total = column_number(listing->total, row), line = column_number(listing->line, row);
    if (total > 0)
        markup_printf(html, "<tr style=\"--heat:%.2f\">", total / listing->hottest);
    else
        g_string_append(html, "<tr>");
    append_share(html, column_number(listing->self, row));
    append_share(html, total);
    if (isnan(line))
        g_string_append(html, "<td></td>");
    else
        markup_printf(html, "<td>%.0f</td>", line);
    g_string_append(html, "<td>");
    const char *target = listing->target ? text_at(listing->target, row) : NULL;
    if (target)
        markup_printf(html, "<span class=\"target\">%s%s</span>", target, *target ? ":" : "");
    highlight_append(html, text_at(listing->code, row), listing->language);
    g_string_append(html, "</td></tr>\n");
}

static bool is_shown(const Listing *listing, size_t row) {
    if (listing->end - listing->first <= LONGEST_WHOLE)
        return true;
    for (size_t near = row - MIN(row - listing->first, CONTEXT_ROWS);
         near <= row + CONTEXT_ROWS && near < listing->end; near++)
        if (column_number(listing->total, near) > 0)
            return true;
    return false;
}

static void append_aside(GString *html, const char *text) {
    markup_printf(html, "<tr class=\"aside\"><td colspan=\"3\"></td><td>%s</td></tr>\n", text);
}

static void append_rows(GString *html, const Listing *listing) {
    const char *place = text_at(listing->place, listing->first);
    for (size_t row = listing->first, left_out = 0; row < listing->end; row++) {
        if (!is_shown(listing, row)) {
            left_out++;
            if (row + 1 < listing->end && !is_shown(listing, row + 1))
                continue;
            g_autofree char *text = g_strdup_printf("%zu more without samples", left_out);
            append_aside(html, text);
            left_out = 0;
            continue;
        }
        if (!g_str_equal(place, text_at(listing->place, row))) {
            place = text_at(listing->place, row);
            append_aside(html, place);
        }
        append_row(html, listing, row);
    }
}

static bool find_rows(Listing *listing, const Column *functions, const char *function) {
    while (listing->first < functions->length && !g_str_equal(text_at(functions, listing->first), function))
        listing->first++;
    for (listing->end = listing->first;
         listing->end < functions->length && g_str_equal(text_at(functions, listing->end), function);
         listing->end++)
        listing->hottest = fmax(listing->hottest, column_number(listing->total, listing->end));
    return listing->end > listing->first;
}

char *heat_html(const Table *table, const char *function, HeatKind kind) {
    const Column *functions = table_find(table, "function", NULL);
    Listing listing = {.place = table_find(table, kinds[kind].place, NULL),
                       .line = table_find(table, "line", NULL),
                       .code = table_find(table, kinds[kind].code, NULL),
                       .self = table_find(table, "self", NULL),
                       .total = table_find(table, "total", NULL),
                       .target = table_find(table, "target", NULL),
                       .language = kinds[kind].language};
    if (!functions || !listing.place || !listing.line || !listing.code || !listing.self || !listing.total ||
        !find_rows(&listing, functions, function))
        return NULL;
    /* Samples without a line come first, so this function has no lines at all. */
    if (kind == HEAT_LINES && isnan(column_number(listing.line, listing.end - 1)))
        return NULL;
    const char *place = text_at(listing.place, listing.first);
    GString *html = g_string_new(NULL);
    markup_printf(
        html,
        "<details class=\"listing heat\" open><summary><b>%s</b> <span class=\"detail\">%s, in shares "
        "of the whole profile</span></summary><div class=\"scroll\" tabindex=\"0\"><table><thead><tr>"
        "<th scope=\"col\">self</th><th scope=\"col\">total</th><th scope=\"col\">line</th>"
        "<th scope=\"col\">%s</th></tr></thead>\n<tbody>\n",
        function, kinds[kind].title, *place ? place : kinds[kind].code);
    append_rows(html, &listing);
    g_string_append(html, "</tbody></table></div></details>\n");
    return g_string_free(html, false);
}
