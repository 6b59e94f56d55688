/* Puts a page together. */
#include "base/template.h"
#include "base/text.h"
#include "model/format.h"
#include "report/page.h"

#include <string.h>

static char *escaped(const char *text) {
    GString *markup = g_string_new(NULL);
    markup_append(markup, text);
    return g_string_free(markup, FALSE);
}

typedef struct {
    const char *language, *title; /* escaped */
    const char *header, *contents, *body;
    bool has_chart, has_flame, has_maths, has_index;
    const char *own_style; /* or NULL */
} Layout;

static GString *lay_out(const Layout *layout) {
    g_autofree char *style =
        g_strconcat(template_text("page.css"), layout->has_chart ? template_text("chart.css") : "",
                    layout->has_maths ? template_text("maths.css") : "",
                    layout->has_flame ? template_text("flame.css") : "", layout->own_style, NULL);
    g_autofree char *flame_viewer = layout->has_flame ? flame_script() : NULL;
    GString *html = g_string_sized_new(strlen(layout->body) + (64 << 10));
    template_fill(html, "page.html",
                  (const Slot[]){{"language", layout->language},
                                 {"title", layout->title},
                                 {"index-link", layout->has_index ? template_text("index-link.html") : ""},
                                 {"header", layout->header},
                                 {"contents", layout->contents},
                                 {"body", layout->body},
                                 {"style", style},
                                 {"script", template_text("page.js")},
                                 {"flame-script", flame_viewer ?: ""},
                                 {0}});
    return html;
}

static char *byline_of(const Page *page) {
    const Value *front = page->plan->front;
    const Record *record = page->request->record;
    g_auto(GStrv) names = option_words(front, "author");
    g_autofree char *authors = g_strjoinv(", ", names);
    g_autofree char *measured = record ? format_instant(record->started_s) : g_strdup("");
    measured[strcspn(measured, " ")] = '\0';
    const char *const items[] = {authors, value_get_text(front, "id"),
                                 value_get_text(front, "date") ?: measured,
                                 record ? value_get_text(record->machine, "processor") : NULL};
    GString *html = g_string_new("<ul class=\"byline\">");
    for (size_t i = 0; i < G_N_ELEMENTS(items); i++)
        if (items[i] && *items[i])
            markup_printf(html, "<li>%s</li>", items[i]);
    return g_string_free(g_string_append(html, "</ul>\n"), FALSE);
}

/* An answer in a file of answers that found no question is still its author's work. */
static void append_stray_answers(GString *html, Page *page) {
    for (size_t i = 0; page->plan->answers && i < page->plan->blocks->len; i++)
        if (plan_block(page->plan, i)->fence->place.file == page->plan->answers->path)
            block_append_html(html, page, plan_block(page->plan, i));
}

static void write_page(Page *page, Report *report) {
    g_autoptr(GString) header = g_string_new(NULL), body = g_string_new(NULL), contents = g_string_new(NULL);
    const Value *front = page->plan->front;
    prose_append_html(body, page, page->plan->notebook->prose, page->request->evaluation->scope);
    append_stray_answers(body, page);
    report->title = g_strdup(value_get_text(front, "title") ?: page->heading ?: page->plan->notebook->name);
    report->subtitle = g_strdup(value_get_text(front, "subtitle"));
    if (report->subtitle)
        markup_printf(header, "<p class=\"subtitle\">%s</p>\n", report->subtitle);
    report->byline = byline_of(page);
    g_string_append(header, report->byline);
    report->summary = summary_make(page, header, body);
    hidden_warnings_append_html(body, page);
    appendix_append_html(body, page);
    sections_append_contents(contents, page);
    g_autofree char *title = escaped(report->title), *language = escaped(value_get_text(front, "lang"));
    report->html = lay_out(&(Layout){language, title, header->str, contents->str, body->str, page->has_chart,
                                     page->has_flame, strstr(body->str, "<math") != NULL,
                                     .has_index = page->request->has_index});
}

Report *report_make(const ReportRequest *request) {
    Report *report = g_new0(Report, 1);
    report->problems = mistakes_new();
    g_autoptr(GArray) sections = g_array_new(FALSE, FALSE, sizeof(Section));
    g_array_set_clear_func(sections, section_clear);
    g_autoptr(GHashTable) reasons = reasons_new(request->evaluation);
    Page page = {request,
                 request->evaluation->plan,
                 report->problems,
                 cache_open(request->store),
                 .sections = sections,
                 .reasons = reasons};
    sheets_gather(&page);
    figures_draw(&page);
    maths_prepare(&page);
    write_page(&page, report);
    sheets_free(&page);
    cache_close(page.cache);
    g_free(page.heading);
    return report;
}

void report_free(Report *report) {
    g_string_free(report->html, TRUE);
    g_free(report->title);
    g_free(report->subtitle);
    g_free(report->byline);
    g_free(report->summary);
    mistakes_free(report->problems);
    g_free(report);
}

GString *report_frame(const char *title, const char *header, const char *contents, const char *body,
                      const char *style) {
    g_autofree char *heading = escaped(title);
    return lay_out(&(Layout){"en", heading, header, contents, body,
                             .has_maths = strstr(body, "<math") != NULL, .own_style = template_text(style)});
}

GString *report_index(const char *title, const IndexEntry *entries, size_t count) {
    g_autoptr(GString) body = g_string_new("<ol class=\"index\">\n");
    for (size_t i = 0; i < count; i++) {
        const Report *report = entries[i].report;
        g_autofree char *address = g_uri_escape_string(entries[i].address, "/", TRUE);
        markup_printf(body, "<li><a href=\"%s\">%s</a><p>%s</p>", address, report->title,
                      report->subtitle ?: "");
        g_string_append(body, report->byline);
        markup_printf(body, "<p class=\"method%s\">%s</p></li>\n",
                      mistakes_count(report->problems) ? " bad" : "", report->summary);
    }
    g_string_append(body, "</ol>\n");
    g_autofree char *heading = escaped(title);
    return lay_out(&(Layout){"en", heading, "", "", .body = body->str});
}
