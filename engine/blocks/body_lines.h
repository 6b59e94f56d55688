/* A body with an expression on each line. An open bracket continues a line, and # starts a comment. */
#pragma once

#include "blocks/evaluation.h"
#include "calc/expression.h"

typedef struct {
    char *name;    /* of `name = expression`, or NULL */
    char *text;    /* of the expression */
    char *comment; /* or NULL */
    Place place;
    Expression *expression; /* NULL after a mistake */
    Value *value;           /* unavailable after a mistake */
} Line;

/* Sets the outcome's lines, and adds to its mistakes. If NAMING, a line may give SCOPE a name. */
void lines_evaluate(Outcome *outcome, Scope *scope, bool naming);
