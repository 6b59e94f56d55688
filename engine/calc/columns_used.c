/* Which columns of a table an expression can do without, so that a reader need not store them. */
#include "calc/syntax.h"
#include "model/column.h"

typedef enum {
    USE_NAMED,  /* only columns that are named bear on the value */
    USE_PASSED, /* the value is the table's rows, with all their columns */
    USE_ALL,
} Use;

static bool calls(const Expression *node, const char *const *functions) {
    return node->kind == SYNTAX_CALL && g_strv_contains(functions, node->word);
}

static Use use_of(const Expression *node, const char *name) {
    static const char *const passing[] = {"filter", "sort", "derive", "head", NULL};
    static const char *const naming[] = {"group", "select", "rows", NULL};
    if (node->kind == SYNTAX_NAME)
        return g_str_equal(node->word, name) ? USE_PASSED : USE_NAMED;
    for (size_t i = 1; i < node->parts->len; i++)
        if (use_of(syntax_part(node, i), name) != USE_NAMED)
            return USE_ALL;
    Use first = node->parts->len ? use_of(syntax_part(node, 0), name) : USE_NAMED;
    if (first != USE_PASSED || calls(node, passing))
        return first;
    return node->kind == SYNTAX_FIELD || calls(node, naming) ? USE_NAMED : USE_ALL;
}

static void add_words(const Expression *node, Column *words) {
    if (node->kind == SYNTAX_NAME || node->kind == SYNTAX_FIELD)
        column_add_text(words, node->word);
    else if (node->kind == SYNTAX_LITERAL && node->literal->type == VALUE_TEXT)
        column_add_text(words, node->literal->text);
    for (size_t i = 0; i < node->parts->len; i++)
        add_words(syntax_part(node, i), words);
}

bool expression_names_its_columns(const Expression *expression, const char *name) {
    return use_of(expression, name) == USE_NAMED;
}

Value *expression_words(const Expression *expression) {
    Column *words = column_new(COLUMN_TEXTS, UNIT_NONE);
    add_words(expression, words);
    return value_list(words);
}
