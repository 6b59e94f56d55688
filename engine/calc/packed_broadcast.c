#include "calc/packed_broadcast.h"

#include "model/column.h"

#include <math.h>

typedef struct {
    const double *numbers[MOST_OPERANDS];
    size_t strides[MOST_OPERANDS]; /* 0 for an operand that is the same in every row */
    size_t count, rows;
} Lanes;

static bool add_lane(Lanes *lanes, const Value *operand) {
    size_t lane = lanes->count++;
    if (operand->type != VALUE_LIST) {
        lanes->numbers[lane] =
            operand->type == VALUE_INSTANT ? &operand->instant_s : &operand->quantity.number;
        ColumnType packing = column_packing(operand);
        return packing == COLUMN_NUMBERS || packing == COLUMN_INSTANTS;
    }
    const Column *list = operand->list;
    if (!list->numbers || list->length < 2 || (lanes->rows && lanes->rows != list->length))
        return false;
    lanes->numbers[lane] = &g_array_index(list->numbers, double, 0);
    lanes->strides[lane] = 1;
    lanes->rows = list->length;
    return true;
}

/* False at a gap. */
static bool load_row(const Lanes *lanes, size_t row, double *x) {
    for (size_t i = 0; i < lanes->count; i++) {
        x[i] = lanes->numbers[i][row * lanes->strides[i]];
        if (isnan(x[i]))
            return false;
    }
    return true;
}

/* NULL if some row has no answer, because a packed column could not say why. */
static Column *compute_rows(const Lanes *lanes, double (*compute)(const void *, double *),
                            const void *context, const Value *sample) {
    bool are_instants = sample->type == VALUE_INSTANT;
    Unit unit;
    operand_unit(sample, &unit);
    g_autoptr(Column) results = column_new(are_instants ? COLUMN_INSTANTS : COLUMN_NUMBERS, unit);
    double *numbers = column_extend(results, lanes->rows);
    for (size_t row = 0; row < lanes->rows; row++) {
        double x[MOST_OPERANDS];
        bool is_whole = load_row(lanes, row, x);
        numbers[row] = is_whole ? compute(context, x) : NAN;
        if (is_whole && isnan(numbers[row]))
            return NULL;
    }
    return g_steal_pointer(&results);
}

static Column *as_truths(const Column *numbers) {
    g_autoptr(Value) yes = value_truth(VERDICT_HOLDS, NULL);
    g_autoptr(Value) no = value_truth(VERDICT_FAILS, NULL);
    g_autoptr(Value) gap = value_unavailable(CAUSE_UNMEASURED, "there is no number here");
    Column *truths = column_new(COLUMN_CELLS, UNIT_NONE);
    for (size_t row = 0; row < numbers->length; row++) {
        double number = column_number(numbers, row);
        column_add(truths, value_ref(isnan(number) ? gap : number != 0 ? yes : no));
    }
    return truths;
}

static Value *apply_packed(CellOperation *operation, const void *context,
                           double (*compute)(const void *, double *), const Value *const *operands,
                           size_t count) {
    Lanes lanes = {0};
    for (size_t i = 0; i < count; i++)
        if (!add_lane(&lanes, operands[i]))
            return NULL;
    double x[MOST_OPERANDS];
    size_t row = 0;
    while (row < lanes.rows && !load_row(&lanes, row, x))
        row++;
    g_autoptr(Value) sample =
        row < lanes.rows ? operand_apply_to_row(operation, context, operands, count, row, NULL) : NULL;
    if (!sample || sample->type == VALUE_UNAVAILABLE)
        return NULL;
    g_autoptr(Column) results = compute_rows(&lanes, compute, context, sample);
    if (!results)
        return NULL;
    return value_list(sample->type == VALUE_TRUTH ? as_truths(results) : g_steal_pointer(&results));
}

Value *packed_broadcast(CellOperation *operation, const void *context,
                        double (*compute)(const void *context, double *x), const Value *const *operands,
                        size_t count, GError **error) {
    Value *result = apply_packed(operation, context, compute, operands, count);
    return result ? result : operand_broadcast(operation, context, operands, count, error);
}
