/* Recursive descent, with a function for each rule:
 *
 *     disjunction = conjunction {"or" conjunction}
 *     conjunction = denial {"and" denial}
 *     denial      = "not" denial | comparison
 *     comparison  = sum {("<" | "<=" | ">" | ">=" | "==" | "!=") sum}
 *     sum         = product {("+" | "-") product}
 *     product     = negation {("*" | "/") negation}
 *     negation    = "-" negation | power
 *     power       = selection ["^" negation]
 *     selection   = primary {"." NAME | "[" disjunction "]"}
 *     primary     = LITERAL | NAME | NAME "(" items ")" | "[" items "]" | "{" items "}" | "(" disjunction ")"
 *
 * A rule that fails returns NULL, and the first error stands. */
#include "calc/lexer.h"
#include "calc/syntax.h"

#include <string.h>

enum { LONGEST_EXPRESSION = 65536, DEEPEST_NESTING = 200 };

typedef struct {
    const Token *next;
    int depth;
    GError **error;
} Parser;

typedef Expression *Rule(Parser *parser);
static Rule disjunction, denial, negation;

void expression_free(Expression *expression) {
    if (!expression)
        return;
    g_ptr_array_unref(expression->parts);
    value_unref(expression->literal);
    g_free(expression->word);
    g_free(expression->label);
    g_free(expression->text);
    g_free(expression);
}

static char *spelling(const Token *token) {
    return g_strndup(token->start, token->length);
}

static Expression *node_new(SyntaxKind kind, const Token *token) {
    Expression *node = g_new(Expression, 1);
    *node = (Expression){kind, spelling(token), token->place,
                         .parts = g_ptr_array_new_with_free_func((GDestroyNotify)expression_free)};
    return node;
}

static bool within_nesting(Parser *parser, int depth) {
    return depth <= DEEPEST_NESTING ||
           fail_at(parser->error, parser->next->place,
                   "this expression is more than %d operations deep; give its parts names", DEEPEST_NESTING);
}

/* Takes PART, which is NULL if its rule failed. */
static bool adopt(Parser *parser, Expression *node, Expression *part) {
    if (!part)
        return false;
    g_ptr_array_add(node->parts, part);
    node->height = MAX(node->height, part->height + 1);
    return within_nesting(parser, node->height);
}

static bool adopt_labelled(Parser *parser, Expression *node, const Token *label, Expression *part) {
    if (part && label) {
        bool quoted = label->literal && label->literal->type == VALUE_TEXT;
        part->label = quoted ? g_strdup(label->literal->text) : spelling(label);
        part->label_place = label->place;
    }
    return adopt(parser, node, part);
}

/* Ends NODE, which began at FIRST, or frees it if it is not WHOLE. */
static Expression *finish(Parser *parser, Expression *node, const Token *first, bool whole) {
    if (!whole) {
        expression_free(node);
        return NULL;
    }
    const Token *last = parser->next - 1;
    node->source = first->start;
    node->length = last->start + last->length - first->start;
    return node;
}

static bool accept_symbol(Parser *parser, const char *symbol) {
    bool found = token_is(parser->next, symbol);
    parser->next += found;
    return found;
}

static const Token *accept_any(Parser *parser, const char *const *symbols) {
    for (; *symbols; symbols++)
        if (accept_symbol(parser, *symbols))
            return parser->next - 1;
    return NULL;
}

static bool unexpected(Parser *parser, const char *wanted) {
    const Token *token = parser->next;
    if (token->kind == TOKEN_END)
        return fail_at(parser->error, token->place, "expected %s, but the expression ends", wanted);
    const char *advice = token_is(token, "=") ? "; write == to compare" : "";
    if (token_is(token, ",") && g_ascii_isdigit(token->start[1]))
        advice = "; write numbers as 1_000 or 1.5";
    g_autofree char *found = spelling(token);
    return fail_at(parser->error, token->place, "expected %s, but found \"%s\"%s", wanted, found, advice);
}

static bool expect(Parser *parser, const char *symbol) {
    if (accept_symbol(parser, symbol))
        return true;
    g_autofree char *wanted = g_strdup_printf("\"%s\"", symbol);
    return unexpected(parser, wanted);
}

/* Every cycle in the grammar passes through here, which bounds the stack. */
static Expression *nested(Parser *parser, Rule *rule) {
    Expression *node = within_nesting(parser, ++parser->depth) ? rule(parser) : NULL;
    parser->depth--;
    return node;
}

static bool item(Parser *parser, Expression *node) {
    const Token *first = parser->next;
    bool is_name = first->kind == TOKEN_NAME;
    bool is_text = first->literal && first->literal->type == VALUE_TEXT;
    bool labelled = node->kind == SYNTAX_RECORD
                        ? (is_name || is_text) && token_is(first + 1, ":")
                        : node->kind == SYNTAX_CALL && is_name && token_is(first + 1, "=");
    if (node->kind == SYNTAX_RECORD && !labelled)
        return unexpected(parser, "a field such as name: 1");
    parser->next += labelled ? 2 : 0;
    return adopt_labelled(parser, node, labelled ? first : NULL, nested(parser, disjunction));
}

static Expression *items(Parser *parser, SyntaxKind kind, const Token *first, const char *closer) {
    Expression *node = node_new(kind, first);
    bool whole = true;
    while (whole && !token_is(parser->next, closer)) {
        whole = item(parser, node);
        if (!accept_symbol(parser, ","))
            break;
    }
    return finish(parser, node, first, whole && expect(parser, closer));
}

static Expression *primary(Parser *parser) {
    const Token *first = parser->next;
    if (accept_symbol(parser, "["))
        return items(parser, SYNTAX_LIST, first, "]");
    if (accept_symbol(parser, "{"))
        return items(parser, SYNTAX_RECORD, first, "}");
    if (accept_symbol(parser, "(")) {
        Expression *inner = nested(parser, disjunction);
        if (inner)
            inner->bracketed = true;
        return finish(parser, inner, first, inner && expect(parser, ")"));
    }
    if (first->kind != TOKEN_NAME && first->kind != TOKEN_LITERAL) {
        unexpected(parser, "a value");
        return NULL;
    }
    parser->next++;
    if (first->kind == TOKEN_NAME && accept_symbol(parser, "("))
        return items(parser, SYNTAX_CALL, first, ")");
    Expression *node = node_new(first->literal ? SYNTAX_LITERAL : SYNTAX_NAME, first);
    node->literal = first->literal ? value_ref(first->literal) : NULL;
    return finish(parser, node, first, true);
}

static bool field_name(Parser *parser) {
    if (parser->next->kind != TOKEN_NAME)
        return unexpected(parser, "the name of a field");
    parser->next++;
    return true;
}

static Expression *selection(Parser *parser) {
    const Token *first = parser->next;
    Expression *node = primary(parser);
    for (const Token *opener; node && (opener = accept_any(parser, (const char *[]){".", "[", NULL}));) {
        bool is_field = token_is(opener, ".");
        Expression *outer = node_new(is_field ? SYNTAX_FIELD : SYNTAX_INDEX, parser->next);
        bool whole = adopt(parser, outer, node) &&
                     (is_field ? field_name(parser)
                               : adopt(parser, outer, nested(parser, disjunction)) && expect(parser, "]"));
        node = finish(parser, outer, first, whole);
    }
    return node;
}

/* LEFT {one of SYMBOLS, RIGHT}, grouped from the left. */
static Expression *infix(Parser *parser, SyntaxKind kind, Rule *left, const char *const *symbols,
                         Rule *right) {
    const Token *first = parser->next;
    Expression *node = left(parser);
    for (const Token *symbol; node && (symbol = accept_any(parser, symbols));) {
        Expression *outer = node_new(kind, symbol);
        node = finish(parser, outer, first,
                      adopt(parser, outer, node) && adopt(parser, outer, nested(parser, right)));
    }
    return node;
}

/* SYMBOL SELF | OTHERWISE */
static Expression *prefix(Parser *parser, SyntaxKind kind, const char *symbol, Rule *self, Rule *otherwise) {
    const Token *first = parser->next;
    if (!accept_symbol(parser, symbol))
        return otherwise(parser);
    Expression *node = node_new(kind, first);
    return finish(parser, node, first, adopt(parser, node, nested(parser, self)));
}

static Expression *power(Parser *parser) {
    return infix(parser, SYNTAX_ARITHMETIC, selection, (const char *[]){"^", NULL}, negation);
}

static Expression *negation(Parser *parser) {
    return prefix(parser, SYNTAX_NEGATION, "-", negation, power);
}

static Expression *product(Parser *parser) {
    return infix(parser, SYNTAX_ARITHMETIC, negation, (const char *[]){"*", "/", NULL}, negation);
}

static Expression *sum(Parser *parser) {
    return infix(parser, SYNTAX_ARITHMETIC, product, (const char *[]){"+", "-", NULL}, product);
}

static Expression *comparison(Parser *parser) {
    static const char *const relations[] = {"<", "<=", ">", ">=", "==", "!=", NULL};
    const Token *first = parser->next;
    Expression *left = sum(parser);
    const Token *relation = left ? accept_any(parser, relations) : NULL;
    if (!relation)
        return left;
    Expression *node = node_new(SYNTAX_COMPARISON, relation);
    bool whole = adopt(parser, node, left);
    for (; whole && relation; relation = accept_any(parser, relations))
        whole = adopt_labelled(parser, node, relation, sum(parser));
    return finish(parser, node, first, whole);
}

static Expression *denial(Parser *parser) {
    return prefix(parser, SYNTAX_NOT, "not", denial, comparison);
}

static Expression *conjunction(Parser *parser) {
    return infix(parser, SYNTAX_LOGIC, denial, (const char *[]){"and", NULL}, denial);
}

static Expression *disjunction(Parser *parser) {
    return infix(parser, SYNTAX_LOGIC, conjunction, (const char *[]){"or", NULL}, conjunction);
}

Expression *expression_parse(const char *text, Place place, GError **error) {
    if (strlen(text) > LONGEST_EXPRESSION) {
        fail_at(error, place, "this expression is longer than %d bytes; give its parts names",
                LONGEST_EXPRESSION);
        return NULL;
    }
    g_autofree char *copy = g_utf8_make_valid(text, -1);
    g_autoptr(GArray) tokens = lexer_read(copy, place, error);
    if (!tokens)
        return NULL;
    Parser parser = {&g_array_index(tokens, Token, 0), .error = error};
    g_autoptr(Expression) root = disjunction(&parser);
    if (!root || (parser.next->kind != TOKEN_END && !unexpected(&parser, "an operator or the end")))
        return NULL;
    root->text = g_steal_pointer(&copy);
    return g_steal_pointer(&root);
}
