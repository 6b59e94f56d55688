/* {question}, {answer} and {solution}. Their bodies are prose, which report/ lays out. */
#include "blocks/marking.h"

static const Option options[] = {
    {"points", OPTION_QUANTITY, "the marks that it is worth", .most = 1e6},
    {0},
};

static const Option key_options[] = {
    {"choice", OPTION_WORDS, .summary = "the letters of the right choices"},
    {"value", OPTION_VALUE, .summary = "the right number, which may rest on the measurements above"},
    {"tolerance", OPTION_VALUE, "how far from value an answer may be: a share of it, or an amount",
     .fallback = "5%"},
    {0},
};

static bool check_key(Outcome *outcome, G_GNUC_UNUSED Scope *scope, GError **error) {
    return mark_check_key(outcome, error);
}

const Kind kind_question = {
    .name = "question", .summary = "asks a numbered question", .role = ROLE_QUESTION, .options = {options}};

const Kind kind_answer = {
    .name = "answer", .summary = "answers the question of the same name", .role = ROLE_ANSWER};

const Kind kind_solution = {.name = "solution",
                            .summary = "is the model answer, shown only with --solutions",
                            .role = ROLE_SOLUTION,
                            .options = {key_options},
                            .compute = check_key};
