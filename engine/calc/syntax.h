/* The tree that an expression is parsed into. Only calc/ looks inside. */
#pragma once

#include "calc/expression.h"

typedef enum {
    SYNTAX_LITERAL,
    SYNTAX_NAME,       /* WORD */
    SYNTAX_LIST,       /* [parts] */
    SYNTAX_RECORD,     /* {label: part} */
    SYNTAX_FIELD,      /* part.WORD */
    SYNTAX_INDEX,      /* part[part] */
    SYNTAX_CALL,       /* WORD(part, label=part) */
    SYNTAX_NEGATION,   /* -part */
    SYNTAX_ARITHMETIC, /* part WORD part */
    SYNTAX_COMPARISON, /* part label part label part */
    SYNTAX_NOT,        /* not part */
    SYNTAX_LOGIC,      /* part WORD part */
} SyntaxKind;

struct Expression {
    SyntaxKind kind;
    char *word;
    Place place; /* of WORD, or else of its first token */
    Value *literal;
    GPtrArray *parts; /* of Expression */
    int height;

    char *label; /* the name or the relation that its parent puts before it, or NULL */
    Place label_place;
    bool bracketed;

    const char *source; /* as it was typed, within the root's TEXT */
    size_t length;
    char *text;
};

static inline const Expression *syntax_part(const Expression *expression, size_t index) {
    return expression->parts->pdata[index];
}

/* Like expression_evaluate, for a part of an expression: a column stays a list, whatever its length. */
Value *syntax_evaluate(const Expression *node, const Scope *scope, GError **error);
