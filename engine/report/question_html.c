/* Lays out a question, with its answer and its solution under it. */
#include "base/text.h"
#include "blocks/marking.h"
#include "draw/value_html.h"
#include "model/format.h"
#include "report/page.h"

/* So that the page shows what answers are marked against, whatever the solution's prose says. */
static void append_key(GString *html, const Value *options) {
    g_auto(GStrv) choices = option_words(options, "choice");
    const Value *value = value_get(options, "value"), *tolerance = value_get(options, "tolerance");
    if (*choices) {
        g_autofree char *letters = g_strjoinv(", ", choices);
        markup_printf(html, " <span class=\"points key\">%s</span>", letters);
    } else if (value && tolerance) {
        g_autofree char *middle = format_value(value), *margin = format_value(tolerance);
        markup_printf(html, " <span class=\"points key\">%s, within %s</span>", middle, margin);
    }
}

static void append_mark(GString *html, const Page *page, const Block *answer) {
    Mark mark = mark_answer(page->request->evaluation, answer->question, answer->fence->body);
    if (mark.verdict == MARK_MANUAL) {
        markup_printf(html, " <span class=\"points mark\">to be marked by hand%s%s</span>",
                      mark.remark ? ": " : "", mark.remark ? mark.remark : "");
        return;
    }
    markup_printf(html, " <span class=\"points mark\">%s",
                  mark.verdict == MARK_RIGHT ? "✓ right" : "✗ wrong");
    if (mark.most > 0)
        markup_printf(html, ": %g of %g", mark.points, mark.most);
    g_string_append(html, "</span>");
}

static void append_reply(GString *html, Page *page, const Block *reply) {
    bool is_answer = reply->kind->role == ROLE_ANSWER;
    markup_printf(html, "<div class=\"%s\"><p class=\"kicker\">%s", reply->kind->name,
                  is_answer ? "Answer" : "Solution");
    if (!is_answer)
        append_key(html, page->sheets[reply->index].outcome->options);
    else if (page->request->solutions && reply->question)
        append_mark(html, page, reply);
    g_string_append(html, "</p>\n");
    prose_append_html(html, page, reply->prose, page->sheets[reply->index].outcome->scope);
    g_string_append(html, "</div>\n");
}

static bool is_shown(const Page *page, const Block *block) {
    return block && !page->sheets[block->index].hidden;
}

static void append_question(GString *html, Page *page, const Block *block) {
    const Sheet *sheet = &page->sheets[block->index];
    markup_printf(html, "<section class=\"question\" id=\"block-%zu\"><div><p class=\"kicker\">Question %u",
                  block->index + 1, sheet->question);
    if (block->name)
        markup_printf(html, " <code>%s</code>", block->name);
    points_append_html(html, value_get_number(sheet->outcome->options, "points"));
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
