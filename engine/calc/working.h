/* A calculation set out as one would by hand. */
#pragma once

#include "calc/expression.h"

/* Appends `NAME = formula = the formula with its numbers put in = RESULT` as MathML Core, one <math> element
 * for each step so that a line can break between steps. A step that would repeat another is left out. */
void working_append(GString *html, const char *name, const Expression *expression, const Scope *scope,
                    const Value *result);
