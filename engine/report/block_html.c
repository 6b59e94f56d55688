/* Lays out what a block shows. */
#include "base/text.h"
#include "blocks/skip.h"
#include "draw/highlight.h"
#include "draw/value_html.h"
#include "model/format.h"
#include "report/page.h"

#include <string.h>

static const char *const state_names[] = {
    [OUTCOME_DONE] = "done",       [OUTCOME_FAILED] = "failed", [OUTCOME_SKIPPED] = "skipped",
    [OUTCOME_NOT_RUN] = "not run", [OUTCOME_STALE] = "stale",   [OUTCOME_OFF] = "not run",
    [OUTCOME_PENDING] = "not run"};

static void append_status(GString *html, const Outcome *outcome) {
    bool ran = outcome->result && outcome->state <= OUTCOME_FAILED;
    g_autofree char *duration = ran ? format_duration(outcome->result->duration_s) : NULL;
    markup_printf(html, "<span class=\"status %s\">%s%s%s</span>",
                  outcome->state <= OUTCOME_FAILED ? state_names[outcome->state] : "idle",
                  state_names[outcome->state], ran ? " in " : "", duration ?: "");
}

/* The first card of a block bears its name and its status. */
static void open_card(GString *html, const Outcome *outcome, const Exhibit *exhibit, bool first, bool open) {
    const Block *block = outcome->block;
    markup_printf(html, "<details class=\"listing\"%s><summary>", open ? " open" : "");
    if (first)
        markup_printf(html, "<span class=\"kind\">%s</span> <b>%s</b> ", block->fence->kind,
                      block->name ?: "");
    markup_printf(html, "<span class=\"detail\">%s</span> ", exhibit->title ?: "");
    if (first && block->kind->role == ROLE_EXECUTES)
        append_status(html, outcome);
    g_string_append(html, "</summary>");
}

static void append_code(GString *html, const Outcome *outcome, const Exhibit *exhibit, bool first) {
    bool folded =
        exhibit->type == EXHIBIT_CODE && !g_strcmp0(value_get_text(outcome->options, "code-fold"), "true");
    open_card(html, outcome, exhibit, first, !folded);
    g_string_append(html, "<pre tabindex=\"0\"><code>");
    highlight_append(html, exhibit->text, exhibit->language);
    g_string_append(html, "</code></pre></details>\n");
}

static void append_output(GString *html, const Outcome *outcome, const Exhibit *exhibit, bool first) {
    if (first)
        open_card(html, outcome, exhibit, true, true);
    markup_printf(html, "<pre class=\"output\" tabindex=\"0\"><samp>%s</samp></pre>", exhibit->text);
    g_string_append(html, first ? "</details>\n" : "\n");
}

static void append_caption(GString *html, Page *page, const Block *block, const Shown *shown) {
    bool figure = exhibit_is_figure(shown->exhibit);
    const Prose *caption = !shown->leads ? NULL : figure ? block->figure_caption : block->table_caption;
    markup_printf(html, "<figcaption><b>%s&nbsp;%u.</b> ", figure ? "Figure" : "Table", shown->number);
    if (caption)
        prose_append_inline_html(html, page, caption, page->sheets[block->index].outcome->scope);
    else
        markup_append(html, shown->exhibit->title ?: "");
    g_string_append(html, "</figcaption>");
}

static void append_numbered(GString *html, Page *page, const Block *block, const Shown *shown) {
    g_autofree char *id = shown_id(shown);
    if (shown->exhibit->type == EXHIBIT_TABLE) {
        markup_printf(html, "<figure class=\"table\" id=\"%s\">", id);
        append_caption(html, page, block, shown);
        g_string_append(html, "<div class=\"scroll\" tabindex=\"0\"><table>");
        table_append_html(html, shown->exhibit->value->table, shown->exhibit->rows);
        g_string_append(html, "</table></div></figure>\n");
        reasons_append_for_table(html, page, shown->exhibit->value->table, shown->exhibit->rows);
    } else if (shown->svg) {
        markup_printf(html, "<figure id=\"%s\">", id);
        g_string_append_len(html, shown->svg->str, (gssize)shown->svg->len);
        append_caption(html, page, block, shown);
        g_string_append(html, "</figure>\n");
    }
}

/* Without results above it, nothing else may say what a warning is about. */
static void append_warning(GString *html, const Sheet *sheet, const Exhibit *exhibit) {
    const char *name = sheet->outcome->block->name;
    g_string_append(html, "<p class=\"notice doubt\"><b>Take care");
    if (name && sheet->display.hides_output)
        markup_printf(html, " with <code>%s</code>", name);
    markup_append_message(g_string_append(html, ".</b> "), exhibit->text);
    g_string_append(html, "</p>\n");
}

static void append_shown(GString *html, Page *page, const Outcome *outcome, const Shown *shown, bool first) {
    const Exhibit *exhibit = shown->exhibit;
    if (shown->number)
        append_numbered(html, page, outcome->block, shown);
    else if (exhibit->type == EXHIBIT_OUTPUT)
        append_output(html, outcome, exhibit, first);
    else if (exhibit->type == EXHIBIT_MARKUP)
        g_string_append(html, exhibit->text);
    else if (exhibit->type == EXHIBIT_NOTE)
        markup_printf(html, "<p class=\"method\">%s</p>\n", exhibit->text);
    else if (exhibit->type == EXHIBIT_WARNING)
        append_warning(html, &page->sheets[outcome->block->index], exhibit);
    else
        append_code(html, outcome, exhibit, first);
}

static void mistakes_append_html(GString *html, Mistakes *mistakes) {
    const GPtrArray *messages = mistakes_messages(mistakes);
    for (size_t i = 0; i < messages->len; i++)
        markup_printf(html, "<p class=\"notice failed\">%s</p>\n", (char *)messages->pdata[i]);
}

static void append_notice(GString *html, const Outcome *outcome) {
    static const char *const leads[] = {[OUTCOME_FAILED] = "Failed",
                                        [OUTCOME_SKIPPED] = "Skipped",
                                        [OUTCOME_NOT_RUN] = "Not run",
                                        [OUTCOME_STALE] = "Stale",
                                        [OUTCOME_PENDING] = NULL};
    if (!outcome->message || !leads[outcome->state])
        return;
    bool allowed = outcome->state == OUTCOME_FAILED && option_is_true(outcome->options, "error");
    g_autofree char *message = skip_brief(outcome->message);
    markup_printf(html, "<p class=\"notice %s\"><b>%s%s:</b> ",
                  outcome->state == OUTCOME_FAILED && !allowed ? "failed" : "idle", leads[outcome->state],
                  allowed ? ", as it may" : "");
    markup_append_message(html, message);
    g_string_append(html, ".</p>\n");
}

/* When and alongside what it was measured, where the order of the page would mislead. */
static void append_circumstances(GString *html, const Page *page, const Outcome *outcome) {
    if (outcome->state != OUTCOME_DONE || !outcome->result)
        return;
    const char *partner = value_get_text(outcome->options, "during");
    if (partner)
        markup_printf(html, "<p class=\"method\">Ran during %s, and %s.</p>\n", partner,
                      value_get_flag(outcome->result->details, "stopped") ? "was stopped when that ended"
                                                                          : "ended first");
    if (outcome->result->started_s < page->request->record->started_s) {
        g_autofree char *date = format_instant(outcome->result->started_s);
        markup_printf(html, "<p class=\"method\">Kept from the run of %s.</p>\n", date);
    }
}

void block_append_html(GString *html, Page *page, const Block *block) {
    Sheet *sheet = &page->sheets[block->index];
    if (sheet->hidden)
        return;
    if (block->kind->role >= ROLE_QUESTION) {
        question_append_html(html, page, block);
        return;
    }
    markup_printf(html, "<div class=\"block\" id=\"block-%zu\">\n", block->index + 1);
    for (size_t i = 0; i < sheet->shown->len; i++)
        append_shown(html, page, sheet->outcome, &g_array_index(sheet->shown, Shown, i), i == 0);
    append_circumstances(html, page, sheet->outcome);
    append_notice(html, sheet->outcome);
    mistakes_append_html(html, sheet->outcome->mistakes);
    mistakes_append_html(html, sheet->faults);
    g_string_append(html, "</div>\n");
}

void hidden_warnings_append_html(GString *html, Page *page) {
    g_autoptr(GString) warnings = g_string_new(NULL);
    for (size_t i = 0; i < page->plan->blocks->len; i++) {
        const Sheet *sheet = &page->sheets[i];
        for (size_t j = 0; sheet->hidden && j < sheet->shown->len; j++)
            append_warning(warnings, sheet, g_array_index(sheet->shown, Shown, j).exhibit);
    }
    if (warnings->len)
        sections_append_heading(html, page, "perfnote-warnings", "Warnings from hidden blocks");
    g_string_append(html, warnings->str);
}
