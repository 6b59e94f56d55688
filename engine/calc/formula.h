/* The one way from a formula on doubles to an operation on quantities. */
#pragma once

#include "calc/operand.h"

/* How far, in percent, a machine's speed is taken to wander between one block and another. */
enum { DRIFT_PERCENT = 10 };

typedef struct {
    /* NaN where there is no answer. It may reorder X. */
    double (*compute)(double *x, size_t count);
    const char *undefined; /* the reason to give for NaN */
} Formula;

/* Applies FORMULA to the numbers of OPERANDS and to each of their replicates, and works out the result's
 * origin and drift. Each operand is a quantity or is unavailable. UNIT is the result's; it may be NULL, for
 * unknown, only if an operand is unavailable. */
Value *formula_apply(Formula formula, const Value *const *operands, size_t count, const Unit *unit);
