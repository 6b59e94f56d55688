/* {question}, {answer} and {solution}. Their bodies are prose, which report/ lays out. */
#include "blocks/kind.h"

static const Option options[] = {
    {"points", OPTION_QUANTITY, "the marks that it is worth", .most = 1e6},
    {0},
};

const Kind kind_question = {
    .name = "question", .summary = "asks a numbered question", .role = ROLE_QUESTION, .options = {options}};

const Kind kind_answer = {
    .name = "answer", .summary = "answers the question of the same name", .role = ROLE_ANSWER};

const Kind kind_solution = {
    .name = "solution", .summary = "is the model answer, shown only with --solutions", .role = ROLE_SOLUTION};
