/* Operations on packed columns, with no Value for each cell. */
#pragma once

#include "calc/formula.h"

/* As operand_broadcast, but where every operand is exact, OPERATION is asked only for the type and the unit
 * of the result, and COMPUTE for its numbers. Where OPERATION gives a truth, COMPUTE gives 1 or 0. */
Value *packed_broadcast(CellOperation *operation, const void *context,
                        double (*compute)(const void *context, double *x), const Value *const *operands,
                        size_t count, GError **error);
