/* Functions of one number. */
#include "calc/arithmetic.h"
#include "calc/formula.h"
#include "calc/function.h"

#include <math.h>

static Value *apply_keeping_unit(Formula formula, const Value *const *operands, size_t count) {
    Unit unit;
    bool known = operand_unit(operands[0], &unit);
    return formula_apply(formula, operands, count, known ? &unit : NULL);
}

static double magnitude(double *x, G_GNUC_UNUSED size_t count) {
    return fabs(x[0]);
}

static Value *call_abs(const Call *call, G_GNUC_UNUSED GError **error) {
    return apply_keeping_unit((Formula){.compute = magnitude}, call->arguments, 1);
}

static double square_root(double *x, G_GNUC_UNUSED size_t count) {
    return sqrt(x[0]);
}

static Value *call_sqrt(const Call *call, GError **error) {
    g_autoptr(Value) half = value_number(0.5, UNIT_NONE);
    return arithmetic_apply('^', call->arguments[0], half, error);
}

static double nearest_multiple(double *x, G_GNUC_UNUSED size_t count) {
    return round(x[0] / x[1]) * x[1];
}

static Value *call_round(const Call *call, GError **error) {
    Unit unit, step_unit;
    bool known = operand_unit(call->arguments[0], &unit);
    g_autoptr(Value) step = call->arguments[1]
                                ? value_ref(call->arguments[1])
                                : value_number(unit.style == STYLE_PERCENT ? 0.01 : 1, UNIT_NONE);
    if (known && operand_unit(step, &step_unit) && !unit_same_dimension(unit, step_unit)) {
        fail(error, "to round %s, give a step of the same kind, as in round(x, to=1 ms)",
             unit_description(unit));
        return NULL;
    }
    return apply_keeping_unit((Formula){nearest_multiple, "a step cannot be zero or infinite"},
                              (const Value *[]){call->arguments[0], step}, 2);
}

/* 0.3 / 0.1 is a hair under 3, and belongs in the third bucket all the same. */
static double bucket_start(double *x, G_GNUC_UNUSED size_t count) {
    return x[1] > 0 ? floor(x[0] / x[1] + 1e-9) * x[1] : NAN;
}

static Value *call_bucket(const Call *call, GError **error) {
    const Value *x = call->arguments[0], *width = call->arguments[1];
    Unit unit = UNIT_SECONDS, width_unit;
    bool is_instant = x->type == VALUE_INSTANT;
    bool known = is_instant || operand_unit(x, &unit);
    if (!is_instant && !operand_may_be(x, VALUE_QUANTITY)) {
        fail(error, "only numbers and instants fall into buckets, and this is %s", value_description(x));
        return NULL;
    }
    if ((known && operand_unit(width, &width_unit) && !unit_same_dimension(unit, width_unit)) ||
        (width->type == VALUE_QUANTITY &&
         !(width->quantity.number > 0 && isfinite(width->quantity.number)))) {
        fail(error, "a bucket's width must be %s above 0, as in bucket(time, 1 min)", unit_description(unit));
        return NULL;
    }
    if (!is_instant)
        return apply_keeping_unit((Formula){.compute = bucket_start}, call->arguments, 2);
    return width->type == VALUE_UNAVAILABLE
               ? unavailable_like(width, NULL)
               : value_instant(bucket_start((double[]){x->instant_s, width->quantity.number}, 2));
}

static double logarithm(double *x, size_t count) {
    double divisor = count == 1 ? 1 : x[1] > 0 ? log(x[1]) : 0;
    return x[0] > 0 && divisor != 0 ? log(x[0]) / divisor : NAN;
}

static Value *call_log(const Call *call, G_GNUC_UNUSED GError **error) {
    return formula_apply((Formula){logarithm, "a logarithm needs numbers above 0, and a base other than 1"},
                         call->arguments, call->arguments[1] ? 2 : 1, &UNIT_NONE);
}

static double exponential(double *x, G_GNUC_UNUSED size_t count) {
    return exp(x[0]);
}

static Value *call_exp(const Call *call, G_GNUC_UNUSED GError **error) {
    return formula_apply((Formula){.compute = exponential}, call->arguments, 1, &UNIT_NONE);
}

static double identity(double *x, G_GNUC_UNUSED size_t count) {
    return x[0];
}

static Value *call_percent(const Call *call, G_GNUC_UNUSED GError **error) {
    return formula_apply((Formula){.compute = identity}, call->arguments, 1, &UNIT_PERCENT);
}

const Function number_functions[] = {
    {"abs",
     {{"x", .takes = TAKES_QUANTITY}},
     "x without its sign",
     call_abs,
     .elementwise = true,
     .packed = magnitude},
    {"sqrt",
     {{"x", .takes = TAKES_QUANTITY}},
     "the square root",
     call_sqrt,
     .elementwise = true,
     .packed = square_root},
    {"round",
     {{"x", .takes = TAKES_QUANTITY}, {"to", TAKES_QUANTITY, true}},
     "the nearest whole number, or multiple of a step",
     call_round,
     .elementwise = true},
    {"bucket",
     {{.name = "x"}, {"width", .takes = TAKES_QUANTITY}},
     "the start of the step of that width in which a number or an instant lies",
     call_bucket,
     .elementwise = true,
     .packed = bucket_start},
    {"log",
     {{"x", .takes = TAKES_PLAIN}, {"base", TAKES_PLAIN, true}},
     "the logarithm, natural unless a base is given",
     call_log,
     .elementwise = true,
     .packed = logarithm},
    {"exp",
     {{"x", .takes = TAKES_PLAIN}},
     "e to the power x",
     call_exp,
     .elementwise = true,
     .packed = exponential},
    {"percent",
     {{"x", .takes = TAKES_PLAIN}},
     "the same number, shown as a percentage",
     call_percent,
     .elementwise = true,
     .packed = identity},
    {0},
};
