#include "calc/arithmetic.h"

#include "calc/packed_broadcast.h"
#include "model/quantity.h"

#include <float.h>
#include <math.h>

enum { HIGHEST_POWER = 12 };

/* What is left when the terms cancel down to their last bits is rounding, so 0.1 + 0.2 - 0.3 is 0. */
static double sum_of(double a, double b) {
    return fabs(a + b) < 2 * DBL_EPSILON * fabs(a) ? 0 : a + b;
}

static double add(double *x, G_GNUC_UNUSED size_t count) {
    return sum_of(x[0], x[1]);
}

static double subtract(double *x, G_GNUC_UNUSED size_t count) {
    return sum_of(x[0], -x[1]);
}

static double multiply(double *x, G_GNUC_UNUSED size_t count) {
    return x[0] * x[1];
}

static double divide(double *x, G_GNUC_UNUSED size_t count) {
    return x[1] == 0 ? NAN : x[0] / x[1];
}

static double raise_to(double *x, G_GNUC_UNUSED size_t count) {
    return x[0] == 0 && x[1] < 0 ? NAN : pow(x[0], x[1]);
}

static Value *refuse(char operation, const Value *const *operands, GError **error) {
    const char *left = value_description(operands[0]);
    const char *right = value_description(operands[1]);
    if (operation == '+')
        fail(error, "cannot add %s and %s", left, right);
    else if (operation == '-')
        fail(error, "cannot subtract %s from %s", right, left);
    else if (operation == '^')
        fail(error, "cannot raise %s to a power that is %s", left, right);
    else
        fail(error, "cannot %s %s by %s", operation == '*' ? "multiply" : "divide", left, right);
    return NULL;
}

static Value *apply_sum(char operation, const Value *const *operands, GError **error) {
    Unit left, right;
    bool left_known = operand_unit(operands[0], &left);
    bool right_known = operand_unit(operands[1], &right);
    if (left_known && right_known && !unit_same_dimension(left, right))
        return refuse(operation, operands, error);
    Unit unit = left_known && right.style != STYLE_PERCENT ? left : right;
    /* What is added to a time could be an instant. */
    bool known = (left_known && right_known) ||
                 ((left_known || right_known) && !unit_same_dimension(unit, UNIT_SECONDS));
    return formula_apply((Formula){operation == '+' ? add : subtract, "infinity minus infinity has no value"},
                         operands, 2, known ? &unit : NULL);
}

static bool require_low_powers(double time, double data, GError **error) {
    return fabs(time) + fabs(data) <= HIGHEST_POWER ||
           fail(error, "the powers in this unit come to more than %d; divide by a unit first, as in x / 1 ms",
                HIGHEST_POWER);
}

static Value *apply_product(char operation, const Value *const *operands, GError **error) {
    Unit left, right;
    bool known = operand_unit(operands[0], &left);
    known &= operand_unit(operands[1], &right);
    int power = operation == '*' ? 1 : -1;
    if (!require_low_powers(left.time + power * right.time, left.data + power * right.data, error))
        return NULL;
    Unit unit = unit_combine(left, right, power);
    /* Half of 50% and 50% / 2 are percentages; 50% of 200 and 50% / 25% are not. */
    if (unit_is_plain(unit) && left.style == STYLE_PERCENT &&
        (right.style == STYLE_PERCENT) == (operation == '*'))
        unit = UNIT_PERCENT;
    Formula formula = {multiply, "zero times infinity has no value"};
    if (operation == '/') {
        bool by_zero = operands[1]->type == VALUE_QUANTITY && operands[1]->quantity.number == 0;
        formula = (Formula){divide, by_zero ? "division by zero" : "infinity over infinity has no value"};
    }
    return formula_apply(formula, operands, 2, known ? &unit : NULL);
}

/* UNIT to the power EXPONENT. False if that would not have whole powers. */
static bool power_unit(Unit unit, double exponent, Unit *result, GError **error) {
    *result = UNIT_NONE;
    if (unit_is_plain(unit))
        return true;
    double time = unit.time * exponent;
    double data = unit.data * exponent;
    if (!require_low_powers(time, data, error))
        return false;
    if (time != round(time) || data != round(data))
        return fail(error, "%s to the power %g has no unit; divide it by a unit first, as in x / 1 ms",
                    unit_description(unit), exponent);
    *result = (Unit){(int8_t)time, (int8_t)data, data != 0 ? unit.style : STYLE_PLAIN};
    return true;
}

static Value *apply_power(const Value *const *operands, GError **error) {
    Unit base, exponent;
    Unit unit = UNIT_NONE;
    bool known = operand_unit(operands[0], &base);
    if (operand_unit(operands[1], &exponent) && !unit_is_plain(exponent))
        return refuse('^', operands, error);
    if (operands[1]->type == VALUE_UNAVAILABLE) {
        known &= unit_is_plain(base);
    } else if (!unit_is_plain(base) && quantity_replicates(&operands[1]->quantity)) {
        fail(error, "%s can only be raised to an exact power", unit_description(base));
        return NULL;
    } else if (!power_unit(base, operands[1]->quantity.number, &unit, error)) {
        return NULL;
    }
    return formula_apply((Formula){raise_to, "this power has no real value"}, operands, 2,
                         known ? &unit : NULL);
}

static bool may_be_time(const Value *value) {
    Unit unit;
    return operand_unit(value, &unit) ? unit_same_dimension(unit, UNIT_SECONDS)
                                      : value->type == VALUE_UNAVAILABLE;
}

static Value *apply_to_instant(char operation, const Value *const *operands, GError **error) {
    bool swapped = operation == '+' && operands[0]->type != VALUE_INSTANT;
    const Value *instant = operands[swapped];
    const Value *other = operands[!swapped];
    bool is_span = operation == '-' && other->type == VALUE_INSTANT;
    bool is_shift = (operation == '+' || operation == '-') && may_be_time(other);
    if (!operand_may_be(instant, VALUE_INSTANT) || !(is_span || is_shift))
        return refuse(operation, operands, error);
    const Value *missing = operand_unavailable(operands, 2);
    if (missing)
        return unavailable_like(missing, is_span ? &UNIT_SECONDS : NULL);
    if (is_span)
        return value_number(instant->instant_s - other->instant_s, UNIT_SECONDS);
    return value_instant(instant->instant_s + (operation == '+' ? 1 : -1) * other->quantity.number);
}

static Value *apply_to_cells(const void *context, const Value *const *operands, GError **error) {
    char operation = *(const char *)context;
    if (operands[0]->type == VALUE_INSTANT || operands[1]->type == VALUE_INSTANT)
        return apply_to_instant(operation, operands, error);
    if (!operand_may_be(operands[0], VALUE_QUANTITY) || !operand_may_be(operands[1], VALUE_QUANTITY))
        return refuse(operation, operands, error);
    if (operation == '+' || operation == '-')
        return apply_sum(operation, operands, error);
    return operation == '^' ? apply_power(operands, error) : apply_product(operation, operands, error);
}

static double apply_to_numbers(const void *context, double *x) {
    switch (*(const char *)context) {
    case '+':
        return add(x, 2);
    case '-':
        return subtract(x, 2);
    case '*':
        return multiply(x, 2);
    case '/':
        return divide(x, 2);
    default:
        return raise_to(x, 2);
    }
}

Value *arithmetic_apply(char operation, const Value *left, const Value *right, GError **error) {
    const Value *operands[] = {left, right};
    /* Each exponent of a list may give another unit. */
    if (operation == '^' && right->type == VALUE_LIST)
        return operand_broadcast(apply_to_cells, &operation, operands, 2, error);
    return packed_broadcast(apply_to_cells, &operation, apply_to_numbers, operands, 2, error);
}

static double negate(double *x, G_GNUC_UNUSED size_t count) {
    return 0 - x[0];
}

static Value *negate_cell(G_GNUC_UNUSED const void *context, const Value *const *operands, GError **error) {
    if (!operand_may_be(operands[0], VALUE_QUANTITY)) {
        fail(error, "cannot negate %s", value_description(operands[0]));
        return NULL;
    }
    Unit unit;
    bool known = operand_unit(operands[0], &unit);
    return formula_apply((Formula){.compute = negate}, operands, 1, known ? &unit : NULL);
}

static double negate_number(G_GNUC_UNUSED const void *context, double *x) {
    return negate(x, 1);
}

Value *arithmetic_negate(const Value *value, GError **error) {
    return packed_broadcast(negate_cell, NULL, negate_number, &value, 1, error);
}
