/* What all operations do alike with their operands: lists are taken cell by cell, and what is unavailable
 * stays so. In an array of operands, NULL is an argument that was left out. */
#pragma once

#include "model/value.h"

/* The cell of a list of one, or else VALUE. A new reference. */
Value *operand_single(const Value *value);

/* The unit of a quantity, even of an unavailable one. False if it has none or that is not known. */
bool operand_unit(const Value *value, Unit *unit);
/* Whether VALUE is of TYPE, or is unavailable and could stand for one. */
bool operand_may_be(const Value *value, ValueType type);

/* The unavailable operand whose cause a result inherits: pending, then unmeasured, then skipped. Or NULL. */
const Value *operand_unavailable(const Value *const *operands, size_t count);
/* Unavailable for the same reason as SOURCE. UNIT is NULL if it is not known. */
Value *unavailable_like(const Value *source, const Unit *unit);
/* What a stand-in gives for something that only a run can tell. UNIT is NULL if it is not known. */
Value *unavailable_pending(const Unit *unit);

/* Why a summary of nothing but gaps is unavailable. */
#define NO_VALUES "the list has no values"

/* A column of COUNT such cells, which has CELL's unit even if it is empty. Takes CELL. */
Column *operand_repeat(Value *cell, size_t count);
/* Adds COUNT gaps, or CELL, which is unavailable, where the column cannot be packed. Takes CELL. */
void operand_add_gaps(Column **column, Value *cell, size_t count);

enum { MOST_OPERANDS = 4 };

typedef Value *CellOperation(const void *context, const Value *const *operands, GError **error);

/* Applies OPERATION to each row of the lists among OPERANDS, which gives a list. A list of one counts as its
 * cell, and a gap in a packed list stays a gap. */
Value *operand_broadcast(CellOperation *operation, const void *context, const Value *const *operands,
                         size_t count, GError **error);
/* One row of that. */
Value *operand_apply_to_row(CellOperation *operation, const void *context, const Value *const *operands,
                            size_t count, size_t row, GError **error);
