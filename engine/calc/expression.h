/* The expression language. Every error is located. */
#pragma once

#include "calc/scope.h"

typedef struct Expression Expression;

/* PLACE is where TEXT starts. */
Expression *expression_parse(const char *text, Place place, GError **error);
void expression_free(Expression *expression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expression, expression_free)

/* A column of a table that has one row is given as its cell. */
Value *expression_evaluate(const Expression *expression, const Scope *scope, GError **error);
/* Parses and evaluates. */
Value *expression_value(const char *text, Place place, const Scope *scope, GError **error);

/* Words that cannot name a block or a value, because the language has taken them: "and", "inf". */
bool expression_is_keyword(const char *name);

/* What a claim compares: a record with a field for each side of each comparison that is not a literal, named
 * by its source text. */
Value *expression_operands(const Expression *expression, const Scope *scope);

/* A list of every word by which EXPRESSION could name a value or a column. */
Value *expression_words(const Expression *expression);
/* Whether the only columns of the table NAME that bear on its value are among those words. That is so for
 * group(NAME, x), and not for filter(NAME, x > 1). */
bool expression_names_its_columns(const Expression *expression, const char *name);
