#include "calc/operand.h"

#include "model/column.h"
#include "model/random.h"

#include <math.h>
#include <string.h>

enum { MEMO_SLOTS = 256 };

Value *operand_single(const Value *value) {
    return value->type == VALUE_LIST && value->list->length == 1 ? column_get(value->list, 0)
                                                                 : value_ref(value);
}

bool operand_unit(const Value *value, Unit *unit) {
    bool stands_in = value->type == VALUE_UNAVAILABLE && value->unavailable.has_unit;
    *unit = value->type == VALUE_QUANTITY ? value->quantity.unit
            : stands_in                   ? value->unavailable.unit
                                          : UNIT_NONE;
    return value->type == VALUE_QUANTITY || stands_in;
}

bool operand_may_be(const Value *value, ValueType type) {
    if (value->type == VALUE_UNAVAILABLE)
        return type == VALUE_QUANTITY || !value->unavailable.has_unit;
    return value->type == type;
}

const Value *operand_unavailable(const Value *const *operands, size_t count) {
    static const int rank[] = {[CAUSE_SKIPPED] = 0, [CAUSE_UNMEASURED] = 1, [CAUSE_PENDING] = 2};
    const Value *worst = NULL;
    for (size_t i = 0; i < count; i++)
        if (operands[i] && operands[i]->type == VALUE_UNAVAILABLE &&
            (!worst || rank[operands[i]->unavailable.cause] > rank[worst->unavailable.cause]))
            worst = operands[i];
    return worst;
}

static Value *unavailable(Cause cause, const char *reason, const Unit *unit) {
    return unit ? value_unavailable_in(*unit, cause, reason) : value_unavailable(cause, "%s", reason);
}

Value *unavailable_like(const Value *source, const Unit *unit) {
    return unavailable(source->unavailable.cause, source->unavailable.reason, unit);
}

Value *unavailable_pending(const Unit *unit) {
    return unavailable(CAUSE_PENDING, "not measured yet", unit);
}

static bool is_spread(const Value *operand) {
    return operand && operand->type == VALUE_LIST && operand->list->length != 1;
}

static bool has_gap(const Value *const *operands, size_t count, size_t row) {
    for (size_t i = 0; i < count; i++)
        if (is_spread(operands[i]) && operands[i]->list->numbers &&
            isnan(column_number(operands[i]->list, row)))
            return true;
    return false;
}

Value *operand_apply_to_row(CellOperation *operation, const void *context, const Value *const *operands,
                            size_t count, size_t row, GError **error) {
    Value *cells[MOST_OPERANDS] = {0};
    for (size_t i = 0; i < count; i++)
        if (operands[i])
            cells[i] =
                is_spread(operands[i]) ? column_get(operands[i]->list, row) : operand_single(operands[i]);
    Value *result = operation(context, (const Value *const *)cells, error);
    for (size_t i = 0; i < count; i++)
        value_unref(cells[i]);
    return result;
}

Column *operand_repeat(Value *cell, size_t count) {
    Unit unit;
    bool has_unit = operand_unit(cell, &unit);
    Column *column = column_new(has_unit ? COLUMN_NUMBERS : COLUMN_CELLS, unit);
    column_add_copies(column, cell, count);
    return column;
}

void operand_add_gaps(Column **column, Value *cell, size_t count) {
    Unit unit;
    if (count && (*column)->length == 0 && operand_unit(cell, &unit)) {
        column_unref(*column);
        *column = column_new(COLUMN_NUMBERS, unit);
    }
    if ((*column)->numbers) {
        column_add_gaps(*column, count);
        value_unref(cell);
    } else {
        column_add_copies(*column, cell, count);
    }
}

typedef struct {
    uint64_t cells[MOST_OPERANDS];
    Value *result;
} MemoSlot;

/* The results for recent rows. Long columns repeat their cells: a few statuses, paths or truths. */
typedef struct {
    MemoSlot *slots;
    guint32 count;
    Value *verdicts[VERDICT_INCONCLUSIVE + 1]; /* the truths that rows share */
} Memo;

/* With room for each word of a list of texts. */
static Memo memo_for(const Column *list) {
    guint32 count = MIN(list->length, MAX(MEMO_SLOTS, list->words ? list->words->len : 0));
    return (Memo){.slots = g_new0(MemoSlot, count), .count = count};
}

static void memo_clear(Memo *memo) {
    for (size_t i = 0; i < memo->count; i++)
        value_unref(memo->slots[i].result);
    g_free(memo->slots);
    for (size_t i = 0; i < G_N_ELEMENTS(memo->verdicts); i++)
        value_unref(memo->verdicts[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Memo, memo_clear)

static uint64_t cell_identity(const Column *list, size_t row) {
    if (list->codes)
        return g_array_index(list->codes, guint32, row);
    if (list->cells)
        return (uintptr_t)list->cells->pdata[row];
    uint64_t bits;
    memcpy(&bits, &g_array_index(list->numbers, double, row), sizeof bits);
    return bits;
}

/* Where the result for ROW is kept. It holds NULL if that is not known. */
static Value **memo_find(Memo *memo, const Value *const *operands, size_t count, size_t row) {
    uint64_t cells[MOST_OPERANDS] = {0};
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_spread(operands[i])) {
            cells[i] = cell_identity(operands[i]->list, row);
            hash = operands[i]->list->codes ? 31 * hash + cells[i] : random_seed_mix(hash, cells[i]);
        }
    }
    size_t slot = (guint32)hash % memo->count;
    if (memcmp(memo->slots[slot].cells, cells, sizeof cells) != 0) {
        memcpy(memo->slots[slot].cells, cells, sizeof cells);
        g_clear_pointer(&memo->slots[slot].result, value_unref);
    }
    return &memo->slots[slot].result;
}

/* Takes RESULT, which may be NULL. A truth for each of many words would miss the cache in every row. */
static Value *memo_share(Memo *memo, Value *result) {
    if (!result || result->type != VALUE_TRUTH || result->truth.remark || result->fields)
        return result;
    Value **shared = &memo->verdicts[result->truth.verdict];
    if (*shared)
        value_unref(result);
    else
        *shared = result;
    return value_ref(*shared);
}

Value *operand_broadcast(CellOperation *operation, const void *context, const Value *const *operands,
                         size_t count, GError **error) {
    const Column *model = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!is_spread(operands[i]))
            continue;
        if (model && model->length != operands[i]->list->length) {
            fail(error, "lists are combined item by item, but one has %zu items and another %zu",
                 model->length, operands[i]->list->length);
            return NULL;
        }
        model = operands[i]->list;
    }
    if (!model)
        return operand_apply_to_row(operation, context, operands, count, 0, error);
    g_autoptr(Column) results = column_new(COLUMN_CELLS, UNIT_NONE);
    g_auto(Memo) memo = memo_for(model);
    for (size_t row = 0; row < model->length; row++) {
        Value **known = memo_find(&memo, operands, count, row);
        if (!*known)
            *known = memo_share(&memo, operand_apply_to_row(operation, context, operands, count, row, error));
        if (!*known)
            return NULL;
        Value *cell = value_ref(*known);
        if (cell->type == VALUE_UNAVAILABLE && cell->unavailable.cause == CAUSE_UNMEASURED &&
            has_gap(operands, count, row))
            operand_add_gaps(&results, cell, 1);
        else
            column_add(results, cell);
    }
    return value_list(g_steal_pointer(&results));
}
