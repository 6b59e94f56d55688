/* Takes stock: what failed, which claims hold, and which questions are open. */
#include "base/text.h"
#include "blocks/claim.h"
#include "blocks/skip.h"
#include "report/page.h"

typedef struct {
    Page *page;
    size_t prose_mistakes, failed, stale, skipped, unfinished;
    size_t checks[CLAIM_VERDICTS], expectations[CLAIM_VERDICTS];
    size_t questions, unanswered;
    GString *rows, *open_questions; /* of the closing section */
    GString *troubles;              /* items for the top of the page */
    GPtrArray *causes;              /* for which blocks were skipped, each once; borrowed */
} Stock;

/* Nothing of a hidden block reaches the page, not even why it failed. */
static void add_trouble(Stock *stock, const Sheet *sheet, Place place, const char *subject,
                        const char *what) {
    mistakes_add(stock->page->problems, place, "%s %s", subject, what);
    if (sheet->hidden)
        g_string_append(stock->troubles, "<li>A hidden block did not succeed.</li>\n");
    else
        markup_printf(stock->troubles, "<li><a href=\"#block-%zu\">%s</a> %s.</li>\n",
                      sheet->outcome->block->index + 1, subject, what);
}

/* Of the blocks that did not run, only the first is named: the rest follow from it, or from a failure. */
static char *what_went_wrong(Stock *stock, const Sheet *sheet) {
    const Outcome *outcome = sheet->outcome;
    if (mistakes_count(outcome->mistakes) || mistakes_count(sheet->faults))
        return NULL;
    if (outcome->state == OUTCOME_FAILED && !option_is_true(outcome->options, "error")) {
        stock->failed++;
        return g_strdup(outcome->message ?: "failed");
    }
    if (outcome->state == OUTCOME_STALE && stock->stale++ == 0)
        return g_strdup_printf("is stale: %s; use perfnote run", outcome->message);
    if (outcome->state == OUTCOME_NOT_RUN && outcome->result && stock->unfinished++ + stock->failed == 0)
        return g_strdup_printf("was not run: %s", outcome->message);
    stock->skipped += outcome->state == OUTCOME_SKIPPED && outcome->result && !sheet->hidden;
    return NULL;
}

static void note_cause(Stock *stock, const Sheet *sheet) {
    if (sheet->outcome->state != OUTCOME_SKIPPED || !sheet->outcome->message || sheet->hidden)
        return;
    const char *cause = skip_cause(sheet->outcome->message);
    if (!g_ptr_array_find_with_equal_func(stock->causes, cause, g_str_equal, NULL))
        g_ptr_array_add(stock->causes, (char *)cause);
}

static void count_block(Stock *stock, const Sheet *sheet) {
    const Outcome *outcome = sheet->outcome;
    note_cause(stock, sheet);
    g_autofree char *what = what_went_wrong(stock, sheet);
    g_autofree char *title = block_title(outcome->block);
    if (what)
        add_trouble(stock, sheet,
                    block_line_place(outcome->block, outcome->result ? outcome->result->line : 0), title,
                    what);
    stock->failed += mistakes_count(outcome->mistakes) || mistakes_count(sheet->faults);
    mistakes_add_all(stock->page->problems, outcome->mistakes);
    mistakes_add_all(stock->page->problems, sheet->faults);
}

static void count_claim(Stock *stock, const Sheet *sheet, const Line *line) {
    static const char *const verbs[] = {"holds", "fails", "is inconclusive", "is unavailable", "was skipped"};
    ClaimVerdict verdict = claim_verdict(line);
    bool binding = sheet->outcome->block->kind == &kind_check;
    (binding ? stock->checks : stock->expectations)[verdict]++;
    if (!sheet->hidden) {
        const char *word = claim_word(verdict, binding);
        markup_printf(stock->rows, "<li><span class=\"verdict %s\">%s</span><a href=\"#block-%zu\">", word,
                      word, sheet->outcome->block->index + 1);
        markup_printf(stock->rows, line->comment ? "%s</a></li>\n" : "<code>%s</code></a></li>\n",
                      line->comment ?: line->text);
    }
    bool excused = verdict == CLAIM_SKIPPED && !stock->page->request->strict;
    bool explained = verdict == CLAIM_UNAVAILABLE && (stock->failed || stock->stale || stock->unfinished);
    if (!binding || verdict == CLAIM_HOLDS || excused || explained)
        return;
    g_autofree char *evidence = claim_evidence(line, sheet->outcome->scope);
    g_autofree char *what = g_strdup_printf("%s: %s%s", verbs[verdict], line->text, evidence);
    add_trouble(stock, sheet, line->place, "this check", what);
}

static void count_question(Stock *stock, const Sheet *sheet) {
    const Block *block = sheet->outcome->block;
    if (!block->name || (stock->page->request->solutions && block->solution && !block->answer))
        return;
    stock->questions++;
    if (!block->answer)
        markup_printf(stock->open_questions, "%s<a href=\"#block-%zu\">%u</a>",
                      stock->unanswered++ ? ", " : "", block->index + 1, sheet->question);
}

static void count_sheet(Stock *stock, const Sheet *sheet) {
    const Outcome *outcome = sheet->outcome;
    const Kind *kind = outcome->block->kind;
    count_block(stock, sheet);
    if (sheet->question)
        count_question(stock, sheet);
    if ((kind == &kind_check || kind == &kind_expect) && outcome->lines &&
        block_is_in_edition(outcome->block, stock->page->request->solutions))
        for (size_t i = 0; i < outcome->lines->len; i++)
            count_claim(stock, sheet, outcome->lines->pdata[i]);
}

typedef struct {
    GString *line, *html;
} Strip;

G_GNUC_PRINTF(4, 5)
static void add_chip(Strip *strip, size_t count, const char *tone, const char *format, ...) {
    if (!count)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    text_list_add(strip->line, "%s", text);
    markup_printf(strip->html, "<li class=\"%s\">%s</li>", tone, text);
}

static size_t sum(const size_t counts[CLAIM_VERDICTS]) {
    size_t total = 0;
    for (size_t i = 0; i < CLAIM_VERDICTS; i++)
        total += counts[i];
    return total;
}

static void add_chips(Strip *strip, const Stock *stock) {
    size_t skipped = stock->checks[CLAIM_SKIPPED];
    size_t checks = sum(stock->checks) - skipped, held = stock->checks[CLAIM_HOLDS];
    size_t untested = stock->expectations[CLAIM_SKIPPED];
    size_t expectations = sum(stock->expectations) - untested, agreed = stock->expectations[CLAIM_HOLDS];
    add_chip(strip, stock->failed, "bad", "%zu block%s failed", stock->failed, text_plural(stock->failed));
    add_chip(strip, stock->prose_mistakes, "bad", "%zu mistake%s", stock->prose_mistakes,
             text_plural(stock->prose_mistakes));
    add_chip(strip, stock->stale, "bad", "%zu block%s stale", stock->stale, text_plural(stock->stale));
    add_chip(strip, stock->unfinished, "bad", "%zu not run", stock->unfinished);
    add_chip(strip, stock->skipped, "idle", "%zu block%s skipped", stock->skipped,
             text_plural(stock->skipped));
    add_chip(strip, checks, held == checks ? "good" : "bad", "%zu of %zu check%s held", held, checks,
             text_plural(checks));
    add_chip(strip, skipped, stock->page->request->strict ? "bad" : "idle", "%zu check%s skipped", skipped,
             text_plural(skipped));
    add_chip(strip, expectations, "idle", "%zu of %zu expectation%s met", agreed, expectations,
             text_plural(expectations));
    add_chip(strip, untested, "idle", "%zu expectation%s skipped", untested, text_plural(untested));
    add_chip(strip, stock->questions, stock->unanswered ? "open" : "good", "%zu of %zu question%s answered",
             stock->questions - stock->unanswered, stock->questions, text_plural(stock->questions));
}

static void append_section(GString *html, const Stock *stock) {
    if (!stock->rows->len && !stock->unanswered)
        return;
    sections_append_heading(html, stock->page, "perfnote-summary", "Checks and questions");
    if (stock->rows->len)
        g_string_append_printf(html, "<ul class=\"verdicts\">\n%s</ul>\n", stock->rows->str);
    if (stock->unanswered)
        g_string_append_printf(html, "<p>Not answered yet: question%s %s.</p>\n",
                               text_plural(stock->unanswered), stock->open_questions->str);
}

static void append_causes(GString *html, const GPtrArray *causes) {
    if (!causes->len)
        return;
    g_string_append(
        html, "<div class=\"notice idle causes\"><b>Some measurements were skipped,</b> so their values are "
              "marked as unavailable. The reasons:<ul>\n");
    for (size_t i = 0; i < causes->len; i++) {
        markup_append_message(g_string_append(html, "<li>"), causes->pdata[i]);
        g_string_append(html, ".</li>\n");
    }
    g_string_append(html, "</ul></div>\n");
}

char *summary_make(Page *page, GString *strip, GString *section) {
    g_autoptr(GString) rows = g_string_new(NULL), open_questions = g_string_new(NULL);
    g_autoptr(GString) troubles = g_string_new(NULL), chips = g_string_new(NULL);
    g_autoptr(GPtrArray) causes = g_ptr_array_new();
    Stock stock = {page,
                   .prose_mistakes = mistakes_count(page->problems),
                   .rows = rows,
                   .open_questions = open_questions,
                   .troubles = troubles,
                   .causes = causes};
    for (size_t i = 0; i < page->plan->blocks->len; i++)
        count_sheet(&stock, &page->sheets[i]);
    const GPtrArray *answer_mistakes = mistakes_messages(page->plan->answer_mistakes);
    for (size_t i = 0; i < answer_mistakes->len; i++)
        markup_printf(troubles, "<li>%s</li>\n", (char *)answer_mistakes->pdata[i]);
    mistakes_add_all(page->problems, page->plan->answer_mistakes);

    GString *line = g_string_new(NULL);
    add_chips(&(Strip){line, chips}, &stock);
    if (chips->len)
        g_string_append_printf(strip, "<ul class=\"chips\" aria-label=\"Summary\">%s</ul>\n", chips->str);
    if (troubles->len)
        g_string_append_printf(strip, "<ul class=\"notice failed troubles\">\n%s</ul>\n", troubles->str);
    append_causes(strip, causes);
    append_section(section, &stock);
    return g_string_free(line, FALSE);
}
