/* {check} and {expect}: claims, one a line. A check must hold; an expect only says whether this machine
 * agrees. */
#include "base/text.h"
#include "blocks/claim.h"
#include "blocks/display.h"
#include "blocks/skip.h"
#include "calc/logic.h"
#include "draw/highlight.h"
#include "draw/value_html.h"
#include "model/format.h"

static const Option options[] = {
    {"points", OPTION_QUANTITY, "the marks that it is worth", .most = 1e6},
    {0},
};

ClaimVerdict claim_verdict(const Line *line) {
    const Value *value = line->value;
    if (value->type != VALUE_TRUTH)
        return value->type == VALUE_UNAVAILABLE && value->unavailable.cause == CAUSE_SKIPPED
                   ? CLAIM_SKIPPED
                   : CLAIM_UNAVAILABLE;
    return value->truth.verdict == VERDICT_HOLDS   ? CLAIM_HOLDS
           : value->truth.verdict == VERDICT_FAILS ? CLAIM_FAILS
                                                   : CLAIM_INCONCLUSIVE;
}

const char *claim_word(ClaimVerdict verdict, bool binding) {
    static const char *const expectations[CLAIM_VERDICTS] = {"agrees", "differs"};
    static const char *const names[] = {"holds", "fails", "inconclusive", "unavailable", "skipped"};
    return !binding && expectations[verdict] ? expectations[verdict] : names[verdict];
}

static const char *remark_on(const Line *line) {
    const Value *value = line->value;
    return value->type == VALUE_TRUTH         ? value->truth.remark
           : value->type == VALUE_UNAVAILABLE ? value->unavailable.reason
                                              : NULL;
}

static Value *operands_of(const Line *line, const Scope *scope) {
    return line->expression && line->value->type == VALUE_TRUTH ? expression_operands(line->expression, scope)
                                                                : NULL;
}

char *claim_evidence(const Line *line, const Scope *scope) {
    GString *text = g_string_new(NULL);
    g_autoptr(Value) operands = operands_of(line, scope);
    for (size_t i = 0; i < value_field_count(operands); i++) {
        const Field *operand = value_field(operands, i);
        g_autofree char *shown = format_value(operand->value);
        g_string_append_printf(text, "; %s is %.200s", operand->name, shown);
    }
    if (remark_on(line))
        g_string_append_printf(text, "; %s", remark_on(line));
    return g_string_free(text, FALSE);
}

/* A comparison over a column gives a verdict a row, and the claim is that all of them hold. */
static void join_verdicts(Line *line) {
    Value *verdict = logic_all(line->value, NULL);
    if (!verdict)
        return;
    value_unref(line->value);
    line->value = verdict;
}

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    lines_evaluate(outcome, scope, false);
    for (size_t i = 0; i < outcome->lines->len; i++) {
        Line *line = outcome->lines->pdata[i];
        join_verdicts(line);
        const Value *value = line->value;
        if (value->type != VALUE_TRUTH && (value->type != VALUE_UNAVAILABLE || value->unavailable.has_unit))
            mistakes_add(outcome->mistakes, line->place,
                         "a claim must be true or false, and this is %s; compare it with something",
                         value_description(value));
    }
    return outcome->lines->len ||
           fail(error, "this %s block is empty; give it a claim", outcome->block->kind->name);
}

static void append_claim(GString *html, const Line *line, bool binding, const Scope *scope) {
    const char *word = claim_word(claim_verdict(line), binding);
    markup_printf(html, "<li><span class=\"verdict %s\">%s</span><div>", word, word);
    if (line->comment)
        markup_printf(html, "<p>%s</p>", line->comment);
    g_string_append(html, "<code>");
    highlight_append(html, line->text, "calc");
    g_string_append(html, "</code>");
    g_autoptr(Value) operands = operands_of(line, scope);
    for (size_t i = 0; i < value_field_count(operands); i++) {
        markup_printf(html, "<p class=\"remark\">%s is ", value_field(operands, i)->name);
        value_append_html(html, value_field(operands, i)->value);
        g_string_append(html, "</p>");
    }
    g_autofree char *remark = remark_on(line) ? skip_brief(remark_on(line)) : NULL;
    if (remark)
        markup_printf(html, "<p class=\"remark\">%s</p>", remark);
    g_string_append(html, "</div></li>\n");
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    (void)error;
    if (!outcome->lines)
        return true;
    bool binding = outcome->block->kind == &kind_check;
    g_autoptr(GString) html = g_string_new(NULL);
    markup_printf(html, "<div class=\"claims\"><p class=\"kicker\">%s", binding ? "Check" : "Expectation");
    points_append_html(html, value_get_number(outcome->options, "points"));
    g_string_append(html, "</p><ul>\n");
    for (size_t i = 0; i < outcome->lines->len; i++)
        append_claim(html, outcome->lines->pdata[i], binding, outcome->scope);
    g_string_append(html, "</ul></div>\n");
    display_add(display, EXHIBIT_MARKUP, NULL, html->str);
    return true;
}

const Kind kind_check = {.name = "check",
                         .summary = "states claims that must hold",
                         .role = ROLE_COMPUTES,
                         .options = {options},
                         .compute = compute,
                         .present = present};

const Kind kind_expect = {.name = "expect",
                          .summary = "reports whether this machine agrees with claims",
                          .role = ROLE_COMPUTES,
                          .compute = compute,
                          .present = present};
