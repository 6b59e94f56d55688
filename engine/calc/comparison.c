/* Two quantities are compared through their difference. The claim holds if it is true wherever that
 * difference could lie, fails if it is true nowhere, and is otherwise inconclusive. */
#include "calc/arithmetic.h"

#include "calc/packed_broadcast.h"
#include "model/column.h"
#include "model/format.h"
#include "model/quantity.h"

#include <math.h>

/* Sets of the signs that a difference can have. */
enum { BELOW = 1, EQUAL = 2, ABOVE = 4 };

static int signs_allowed(const char *relation) {
    if (*relation == '!')
        return BELOW | ABOVE;
    return (*relation == '<' ? BELOW : 0) | (*relation == '>' ? ABOVE : 0) |
           (*relation == '=' || relation[1] == '=' ? EQUAL : 0);
}

static int signs_within(double low, double high) {
    return (low < 0 ? BELOW : 0) | (low <= 0 && high >= 0 ? EQUAL : 0) | (high > 0 ? ABOVE : 0);
}

static Verdict judge(const char *relation, int signs) {
    int agreeing = signs & signs_allowed(relation);
    return agreeing == signs ? VERDICT_HOLDS : agreeing ? VERDICT_INCONCLUSIVE : VERDICT_FAILS;
}

/* Decimal fractions are rounded in binary, so agreement to twelve digits is equality. Counts are not rounded.
 */
static double difference_of(double *x, G_GNUC_UNUSED size_t count) {
    bool agree = fabs(x[0] - x[1]) < 1e-12 * fabs(x[0]) && (x[0] != round(x[0]) || x[1] != round(x[1]));
    return x[0] == x[1] || agree ? 0 : x[0] - x[1];
}

static void add_remark(GString *remark, const char *text) {
    if (text)
        g_string_append_printf(remark, "%s%s", remark->len ? "; " : "", text);
}

static void remark_on_straddle(GString *remark, const Quantity *difference) {
    g_autofree char *interval = format_interval(difference);
    if (interval)
        g_string_append_printf(remark, "the 95%% interval of the difference, %s, includes zero", interval);
    else
        g_string_append(remark, "the runs lie on both sides of the bound");
}

static void remark_on_drift(GString *remark, const Quantity *difference) {
    if (difference->crowding > 0)
        g_string_append_printf(remark,
                               ", and other programs may have taken %.0f%% of a block's time; close them, or "
                               "time both in one block",
                               100 * difference->crowding);
    else
        g_string_append_printf(
            remark, ", and a machine can drift by %d%% between them; time both in one block", DRIFT_PERCENT);
}

static Value *compare_quantities(const char *relation, const Value *const *operands) {
    const Quantity *left = &operands[0]->quantity;
    const Quantity *right = &operands[1]->quantity;
    Unit unit = unit_is_plain(left->unit) && left->unit.style != STYLE_PERCENT ? right->unit : left->unit;
    g_autoptr(Value) value = formula_apply((Formula){.compute = difference_of}, operands, 2, &unit);
    const Quantity *difference = &value->quantity;
    double low, high;
    quantity_spread(difference, &low, &high);
    Verdict verdict = judge(relation, signs_within(low, high));

    g_autoptr(GString) remark = g_string_new(NULL);
    if (verdict == VERDICT_INCONCLUSIVE)
        remark_on_straddle(remark, difference);
    bool is_itself = low == 0 && high == 0 && left->origin == right->origin && left->drift == right->drift;
    if (difference->drift > 0 && !is_itself) {
        add_remark(remark, "the times come from different blocks or records");
        if (fabs(difference->number) <= difference->drift) {
            verdict = VERDICT_INCONCLUSIVE;
            remark_on_drift(remark, difference);
        }
    }
    add_remark(remark, difference->no_interval);
    return value_truth(verdict, remark->len ? remark->str : NULL);
}

/* Zero and infinity are the same in every unit. */
static bool suits_any_unit(const Value *value) {
    const Quantity *quantity = &value->quantity;
    return value->type == VALUE_QUANTITY && unit_is_plain(quantity->unit) && !quantity_replicates(quantity) &&
           !quantity->no_interval && (quantity->number == 0 || isinf(quantity->number));
}

static bool are_comparable(const char *relation, const Value *left, const Value *right) {
    Unit left_unit, right_unit;
    if (operand_unit(left, &left_unit) && operand_unit(right, &right_unit))
        return unit_same_dimension(left_unit, right_unit) || suits_any_unit(left) || suits_any_unit(right);
    static const ValueType types[] = {VALUE_QUANTITY, VALUE_INSTANT, VALUE_TEXT, VALUE_TRUTH};
    size_t suitable = *relation == '=' || *relation == '!' ? G_N_ELEMENTS(types) : 2;
    for (size_t i = 0; i < suitable; i++)
        if (operand_may_be(left, types[i]) && operand_may_be(right, types[i]))
            return true;
    return false;
}

static Value *compare_cells(const void *context, const Value *const *operands, GError **error) {
    const char *relation = context;
    const Value *left = operands[0];
    const Value *right = operands[1];
    if (!are_comparable(relation, left, right)) {
        fail(error, "cannot compare %s with %s by %s", value_description(left), value_description(right),
             relation);
        return NULL;
    }
    const Value *missing = operand_unavailable(operands, 2);
    if (missing)
        return unavailable_like(missing, NULL);
    if (left->type == VALUE_QUANTITY)
        return compare_quantities(relation, operands);
    for (size_t i = 0; i < 2; i++)
        if (operands[i]->type == VALUE_TRUTH && operands[i]->truth.verdict == VERDICT_INCONCLUSIVE)
            return value_ref(operands[i]);
    double difference = left->type == VALUE_INSTANT ? left->instant_s - right->instant_s
                        : left->type == VALUE_TEXT  ? !g_str_equal(left->text, right->text)
                                                    : left->truth.verdict != right->truth.verdict;
    return value_truth(judge(relation, signs_within(difference, difference)), NULL);
}

static double compare_numbers(const void *relation, double *x) {
    double difference = difference_of(x, 2);
    return judge(relation, signs_within(difference, difference)) == VERDICT_HOLDS;
}

/* Twelve digits of an instant are only milliseconds. */
static double compare_instants(const void *relation, double *x) {
    return judge(relation, signs_within(x[0] - x[1], x[0] - x[1])) == VERDICT_HOLDS;
}

/* A zero in its first row would let a list of plain numbers pass for any unit. */
static bool is_plain_list_beside_unit(const Value *list, const Value *other) {
    Unit unit = UNIT_NONE;
    if (other->type == VALUE_LIST)
        unit = other->list->unit;
    else
        operand_unit(other, &unit);
    return list->type == VALUE_LIST && unit_is_plain(list->list->unit) && !unit_is_plain(unit);
}

Value *arithmetic_compare(const char *operation, const Value *left, const Value *right, GError **error) {
    const Value *sides[] = {left, right};
    if (is_plain_list_beside_unit(sides[0], sides[1]) || is_plain_list_beside_unit(sides[1], sides[0]))
        return operand_broadcast(compare_cells, operation, sides, 2, error);
    bool of_instants =
        left->type == VALUE_INSTANT || (left->type == VALUE_LIST && left->list->type == COLUMN_INSTANTS);
    return packed_broadcast(compare_cells, operation, of_instants ? compare_instants : compare_numbers, sides,
                            2, error);
}
