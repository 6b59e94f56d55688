/* Only the start of an answer is read, and only where it stands apart from what follows. Whatever could be
 * misread goes to a person, so that no right answer is marked wrong for its wording. */
#include "blocks/marking.h"

#include "base/text.h"
#include "blocks/claim.h"

#include <math.h>
#include <string.h>

#define ANSWER_ENDS "[*_)]*(?:[.,:;!](?=[*_]*(?:\\s|$))|[ \\t]*$| +(?:-|\\(|–|—|because\\b|since\\b))"
#define NUMBER "-?(?:\\d{1,3}(?:,\\d{3})+|\\d+)(?:\\.\\d+)?(?:e[-+]?\\d+)?"
#define AMOUNT                                                                                               \
    "[*_]*(?i:about |roughly |~|≈)? ?[*_]*(?|`\\{calc\\}([^`]+)`|(" NUMBER                                   \
    "(?: ?(?!times|x\\b|because|since)(?:%|µs|[A-Za-z/]+))?))[*_]*(?: ?x| ?×| times)?"

static const char amount_alone[] = "\\A" AMOUNT ANSWER_ENDS "(?![*_ ]*or\\b)";
/* As in "A miss takes 3 ms on average", with no other number in the answer. */
static const char amount_in_sentence[] =
    "\\A(?:[^\\d{.\\n]{1,80} (?:is|are|was|were|takes?|took|costs?|gives?|gave|=) )?" AMOUNT
    "(?: (?:as|at|each|for|in|of|on|per|faster|slower|longer)\\b[^\\d{.,;:\\n]{0,80})?" ANSWER_ENDS
    "(?!(?s:.*)(?:\\d|\\{calc\\}))(?![*_ ]*or\\b)";

static Mark mark_of(const Outcome *outcome, MarkVerdict verdict, const char *remark) {
    double most = fmax(value_get_number(outcome->options, "points"), 0);
    return (Mark){verdict, verdict == MARK_RIGHT ? most : 0, most, remark};
}

/* A bit for each capital in TEXT. */
static uint32_t letters_in(const char *text) {
    uint32_t letters = 0;
    for (; *text; text++)
        letters |= g_ascii_isupper(*text) ? 1U << (*text - 'A') : 0;
    return letters;
}

/* The letters that ANSWER starts with, as in "**A** and **C**, because"; or 0. */
static uint32_t chosen_letters(const char *answer) {
    g_autofree char *text = strlen(answer) <= 2 ? g_ascii_strup(answer, -1) : g_strdup(answer);
    g_autoptr(GPtrArray) found = text_captures(
        "\\A[-*_( ]*([A-Z](?:(?:[-.,;&*_()\\s]|\\band\\b)+[A-Z]){0,25})" ANSWER_ENDS "(?![*_ ]*or\\b)", text);
    return found->len ? letters_in(found->pdata[0]) : 0;
}

/* Those of the list items that start as "- **A.**" or "- A)" do. */
static uint32_t offered_letters(const Block *question) {
    g_autoptr(GPtrArray) found =
        text_captures("^ *[-*+] +[*_(]*([A-Z])[*_]*[.)]", source_text(question->prose->source));
    uint32_t letters = 0;
    for (guint i = 0; i < found->len; i++)
        letters |= letters_in(found->pdata[i]);
    return letters;
}

static uint32_t key_letters(const Outcome *solution) {
    g_auto(GStrv) words = option_words(solution->options, "choice");
    g_autofree char *key = g_strjoinv(",", words);
    return chosen_letters(key);
}

static Mark mark_choice(const Outcome *question, const Outcome *solution, const char *answer) {
    uint32_t chosen = chosen_letters(answer);
    if (!chosen || chosen & ~offered_letters(question->block))
        return mark_of(question, MARK_MANUAL, "the answer does not start with the letters of its choices");
    return mark_of(question, chosen == key_letters(solution) ? MARK_RIGHT : MARK_WRONG, NULL);
}

/* The number or the inline value that PATTERN finds in ANSWER, or NULL. */
static Value *given_value(const char *pattern, const char *answer, const Scope *scope) {
    g_autoptr(GPtrArray) found = text_captures(pattern, answer);
    if (!found->len)
        return NULL;
    g_autoptr(GString) text = g_string_new(found->pdata[0]);
    if (!strchr(text->str, '('))
        g_string_replace(text, ",", "", 0);
    g_autoptr(GError) error = NULL;
    return expression_value(text->str, (Place){0}, scope, &error);
}

static bool is_percentage(const Value *value) {
    return value->quantity.unit.style == STYLE_PERCENT;
}

static bool is_quantity(const Value *value) {
    return value && value->type == VALUE_QUANTITY;
}

static bool is_near(double number, const Value *key, const Value *tolerance) {
    double wanted = key->quantity.number;
    double allowed = tolerance->quantity.number * (is_percentage(tolerance) ? fabs(wanted) : 1);
    /* The last term is for rounding, so that an answer on the edge is within it. */
    return number == wanted || (isfinite(wanted) && fabs(number - wanted) <= allowed + 1e-12 * fabs(wanted));
}

/* A sentence may mean more than its number does, so it can earn the mark but never lose it. */
static bool is_right_sentence(const char *answer, const Value *key, const Value *tolerance,
                              const Scope *scope) {
    g_autoptr(Value) given = given_value(amount_in_sentence, answer, scope);
    return is_quantity(given) && unit_same_dimension(given->quantity.unit, key->quantity.unit) &&
           is_near(given->quantity.number, key, tolerance);
}

static Mark mark_number(const Outcome *question, const Outcome *solution, const char *answer,
                        const Scope *scope) {
    const Value *key = value_get(solution->options, "value"),
                *tolerance = value_get(solution->options, "tolerance");
    if (!is_quantity(key) || !is_quantity(tolerance))
        return mark_of(question, MARK_MANUAL, "the measurement that it is marked against is unavailable");
    g_autoptr(Value) given = given_value(amount_alone, answer, scope);
    if (!is_quantity(given) && is_right_sentence(answer, key, tolerance, scope))
        return mark_of(question, MARK_RIGHT, NULL);
    if (!is_quantity(given))
        return mark_of(question, MARK_MANUAL, "the answer does not start with a number that stands alone");
    if (!unit_same_dimension(given->quantity.unit, key->quantity.unit))
        return unit_is_plain(given->quantity.unit) ? mark_of(question, MARK_MANUAL, "the answer has no unit")
                                                   : mark_of(question, MARK_WRONG, NULL);
    if (is_near(given->quantity.number, key, tolerance))
        return mark_of(question, MARK_RIGHT, NULL);
    bool lacks_percent_sign =
        is_percentage(key) && !is_percentage(given) && is_near(given->quantity.number / 100, key, tolerance);
    return lacks_percent_sign ? mark_of(question, MARK_MANUAL, "the answer has no unit")
                              : mark_of(question, MARK_WRONG, NULL);
}

Mark mark_answer(const Evaluation *evaluation, const Block *question, const char *answer) {
    return mark_answer_in(evaluation_outcome(evaluation, question)->scope, evaluation, question, answer);
}

Mark mark_answer_in(const Scope *scope, const Evaluation *evaluation, const Block *question,
                    const char *answer) {
    const Outcome *asked = evaluation_outcome(evaluation, question);
    g_autofree char *text = g_strstrip(g_strdup(answer ? answer : ""));
    if (!*text)
        return mark_of(asked, MARK_UNANSWERED, NULL);
    const Outcome *solution = question->solution ? evaluation_outcome(evaluation, question->solution) : NULL;
    if (solution && value_get(solution->options, "choice"))
        return mark_choice(asked, solution, text);
    if (solution && setting_get(solution->block->fence->options, "value"))
        return mark_number(asked, solution, text, scope);
    return mark_of(asked, MARK_MANUAL, NULL);
}

Mark mark_check(const Outcome *check) {
    if (check->state != OUTCOME_DONE || !check->lines || !check->lines->len)
        return mark_of(check, MARK_WRONG, NULL);
    bool skipped = false;
    for (guint i = 0; i < check->lines->len; i++) {
        ClaimVerdict verdict = claim_verdict(check->lines->pdata[i]);
        if (verdict != CLAIM_HOLDS && verdict != CLAIM_SKIPPED)
            return mark_of(check, MARK_WRONG, NULL);
        skipped |= verdict == CLAIM_SKIPPED;
    }
    return skipped ? mark_of(check, MARK_MANUAL, "what it checks was skipped")
                   : mark_of(check, MARK_RIGHT, NULL);
}

static bool check_number_key(const Outcome *solution, GError **error) {
    const Value *key = value_get(solution->options, "value"),
                *tolerance = value_get(solution->options, "tolerance");
    if (key && !is_quantity(key) && key->type != VALUE_UNAVAILABLE)
        return fail_at(error, block_option_place(solution->block, "value"), "value must be a number, not %s",
                       value_description(key));
    if (!tolerance || tolerance->type == VALUE_UNAVAILABLE)
        return true;
    const Unit *unit = is_quantity(key)                   ? &key->quantity.unit
                       : key && key->unavailable.has_unit ? &key->unavailable.unit
                                                          : NULL;
    bool fits = is_quantity(tolerance) && tolerance->quantity.number >= 0 &&
                (is_percentage(tolerance) || !unit || unit_same_dimension(tolerance->quantity.unit, *unit));
    return fits || fail_at(error, block_option_place(solution->block, "tolerance"),
                           "tolerance must be a percentage, or in the units of value, and not negative");
}

bool mark_check_key(const Outcome *solution, GError **error) {
    const Block *block = solution->block;
    if (!value_get(solution->options, "choice"))
        return check_number_key(solution, error);
    Place place = block_option_place(block, "choice");
    if (value_get(solution->options, "value"))
        return fail_at(error, place, "a key is a choice or a value; keep one");
    uint32_t key = key_letters(solution);
    return (key && block->question && !(key & ~offered_letters(block->question))) ||
           fail_at(error, place,
                   "choice must be letters that its question offers, in lines such as \"- **A.** text\"");
}
