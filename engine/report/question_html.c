/* Lays out a question, with its answer and its solution under it. */
#include "base/text.h"
#include "report/page.h"

static void append_reply(GString *html, Page *page, const Block *reply) {
    bool is_answer = reply->kind->role == ROLE_ANSWER;
    markup_printf(html, "<div class=\"%s\"><p class=\"kicker\">%s</p>\n", reply->kind->name,
                  is_answer ? "Answer" : "Solution");
    prose_append_html(html, page, reply->prose, page->sheets[reply->index].outcome->scope);
    g_string_append(html, "</div>\n");
}

static bool is_shown(const Page *page, const Block *block) {
    return block && !page->sheets[block->index].hidden;
}

static void append_question(GString *html, Page *page, const Block *block) {
    const Sheet *sheet = &page->sheets[block->index];
    double points = value_get_number(sheet->outcome->options, "points");
    markup_printf(html, "<section class=\"question\" id=\"block-%zu\"><div><p class=\"kicker\">Question %u",
                  block->index + 1, sheet->question);
    if (block->name)
        markup_printf(html, " <code>%s</code>", block->name);
    if (points > 0)
        markup_printf(html, " <span class=\"points\">%g point%s</span>", points, points == 1 ? "" : "s");
    g_string_append(html, "</p>\n");
    prose_append_html(html, page, block->prose, sheet->outcome->scope);
    g_string_append(html, "</div>\n");
    if (is_shown(page, block->answer))
        append_reply(html, page, block->answer);
    if (is_shown(page, block->solution))
        append_reply(html, page, block->solution);
    else if (!block->answer && block->name)
        g_string_append(html, "<p class=\"unanswered\">Not answered yet.</p>\n");
    g_string_append(html, "</section>\n");
}

void question_append_html(GString *html, Page *page, const Block *block) {
    if (block->kind->role == ROLE_QUESTION) {
        append_question(html, page, block);
    } else if (block_has_body(block) && !block->question) {
        g_string_append(html, "<section class=\"question\">");
        append_reply(html, page, block);
        g_string_append(html, "</section>\n");
    }
}
