#include "calc/logic.h"

#include "calc/operand.h"
#include "model/column.h"

bool logic_require_truth(const Value *value, GError **error) {
    return operand_may_be(value, VALUE_TRUTH) ||
           fail(error, "expected a claim such as x < 5, but this is %s", value_description(value));
}

/* The side with the higher rank is the result. Of two that agree, one with a remark is worth more. */
static int rank(const Value *side, Verdict settling) {
    if (side->type == VALUE_UNAVAILABLE)
        return side->unavailable.cause == CAUSE_PENDING ? 7 : 4;
    int base = side->truth.verdict == settling ? 5 : side->truth.verdict == VERDICT_INCONCLUSIVE ? 2 : 0;
    return base + (side->truth.remark != NULL);
}

static Value *join_cells(const void *context, const Value *const *sides, GError **error) {
    Verdict settling = *(const Verdict *)context;
    if (!logic_require_truth(sides[0], error) || !logic_require_truth(sides[1], error))
        return NULL;
    const Value *winner = sides[rank(sides[1], settling) > rank(sides[0], settling)];
    return value_ref(winner->type == VALUE_UNAVAILABLE ? operand_unavailable(sides, 2) : winner);
}

static Value *join(Verdict settling, const Value *left, const Value *right, GError **error) {
    return operand_broadcast(join_cells, &settling, (const Value *[]){left, right}, 2, error);
}

Value *logic_and(const Value *left, const Value *right, GError **error) {
    return join(VERDICT_FAILS, left, right, error);
}

Value *logic_or(const Value *left, const Value *right, GError **error) {
    return join(VERDICT_HOLDS, left, right, error);
}

static Value *deny_cell(G_GNUC_UNUSED const void *context, const Value *const *operands, GError **error) {
    const Value *claim = operands[0];
    if (!logic_require_truth(claim, error))
        return NULL;
    if (claim->type == VALUE_UNAVAILABLE || claim->truth.verdict == VERDICT_INCONCLUSIVE)
        return value_ref(claim);
    return value_truth(claim->truth.verdict == VERDICT_HOLDS ? VERDICT_FAILS : VERDICT_HOLDS,
                       claim->truth.remark);
}

Value *logic_not(const Value *value, GError **error) {
    return operand_broadcast(deny_cell, NULL, &value, 1, error);
}

static Value *join_items(Verdict settling, const Value *value, GError **error) {
    if (value->type != VALUE_LIST)
        return logic_require_truth(value, error) ? value_ref(value) : NULL;
    if (value->list->length == 0)
        return value_unavailable(CAUSE_UNMEASURED, "the list is empty, so there is nothing to judge");
    Value *result = column_get(value->list, 0);
    for (size_t row = 0; result && row < value->list->length; row++) {
        g_autoptr(Value) before = result;
        g_autoptr(Value) item = column_get(value->list, row);
        result = join_cells(&settling, (const Value *[]){before, item}, error);
    }
    return result;
}

Value *logic_all(const Value *value, GError **error) {
    return join_items(VERDICT_FAILS, value, error);
}

Value *logic_any(const Value *value, GError **error) {
    return join_items(VERDICT_HOLDS, value, error);
}

bool logic_holding(const Column *claims, Holding *holding, GError **error) {
    *holding = (Holding){.rows = g_new(guint32, claims->length + 1)};
    for (size_t row = 0, unjudged = 0; row < claims->length && !holding->unjudged; row++) {
        g_autoptr(Value) unpacked = claims->cells ? NULL : column_get(claims, row);
        const Value *claim = claims->cells ? claims->cells->pdata[row] : unpacked;
        if (claim->type == VALUE_TRUTH) {
            holding->rows[holding->count] = row;
            holding->count += claim->truth.verdict == VERDICT_HOLDS;
        } else if (!logic_require_truth(claim, error)) {
            return false;
        } else if (claim->unavailable.cause == CAUSE_PENDING || ++unjudged == claims->length) {
            holding->unjudged = value_ref(claim);
        }
    }
    return true;
}

void holding_clear(Holding *holding) {
    g_free(holding->rows);
    value_unref(holding->unjudged);
}
