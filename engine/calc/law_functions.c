/* The laws of performance. An impossible argument is an error. A replicate that strays out of range is only
 * noise, so the formulas clamp it. */
#include "calc/formula.h"
#include "calc/function.h"
#include "model/format.h"

#include <math.h>

/* Passes an argument that is unavailable or left out. Rounding may carry a sum of shares a hair past a bound.
 */
static bool require_within(const Call *call, size_t index, double low, double high, const char *range,
                           GError **error) {
    const Value *argument = call->arguments[index];
    if (!argument || argument->type != VALUE_QUANTITY)
        return true;
    double number = argument->quantity.number;
    if (number >= low && number <= high * (1 + 1e-12))
        return true;
    g_autofree char *shown = format_value(argument);
    return fail(error, "the \"%s\" of %s must be %s, but it is %s", call->function->parameters[index].name,
                call->function->name, range, shown);
}

static double amdahl_speedup(double *x, G_GNUC_UNUSED size_t count) {
    double fraction = CLAMP(x[0], 0, 1);
    return 1 / ((1 - fraction) + fraction / fmax(x[1], G_MINDOUBLE));
}

static Value *amdahl(const Call *call, GError **error) {
    if (!require_within(call, 0, 0, 1, "between 0 and 1, such as 0.85 or 85%", error) ||
        !require_within(call, 1, G_MINDOUBLE, INFINITY, "above 0", error))
        return NULL;
    return formula_apply((Formula){.compute = amdahl_speedup}, call->arguments, 2, &UNIT_NONE);
}

static double little_product(double *x, G_GNUC_UNUSED size_t count) {
    return fmax(x[0], 0) * fmax(x[1], 0);
}

static double little_quotient(double *x, G_GNUC_UNUSED size_t count) {
    return x[1] > 0 ? fmax(x[0], 0) / x[1] : NAN;
}

static Value *little(const Call *call, GError **error) {
    const Value *given[3];
    size_t count = 0;
    for (size_t i = 0; i < 3; i++) {
        if (!require_within(call, i, 0, INFINITY, "at least 0", error))
            return NULL;
        if (call->arguments[i])
            given[count++] = call->arguments[i];
    }
    if (count != 2) {
        fail(error, "little needs two of items=, rate= and time=, and gives the third");
        return NULL;
    }
    Unit first, second;
    bool known = operand_unit(given[0], &first);
    known &= operand_unit(given[1], &second);
    bool has_items = call->arguments[0] != NULL;
    Unit unit = unit_combine(first, second, has_items ? -1 : 1);
    if (has_items && first.time != 0) {
        fail(error, "the \"items\" of little must be a count or a size, but this is %s",
             unit_description(first));
        return NULL;
    }
    if (known && !call->arguments[2] && !unit_same_dimension(unit, UNIT_SECONDS)) {
        fail(error, "the items and the rate must count the same thing, but one is %s and the other %s",
             unit_description(first), unit_description(second));
        return NULL;
    }
    Formula formula =
        has_items ? (Formula){little_quotient, "division by zero"} : (Formula){.compute = little_product};
    return formula_apply(formula, given, 2, known ? &unit : NULL);
}

const Function law_functions[] = {
    {"amdahl",
     {{"fraction", .takes = TAKES_PLAIN}, {"factor", .takes = TAKES_PLAIN}},
     "the speedup of the whole when a fraction of its time gets faster by a factor",
     amdahl,
     .elementwise = true,
     .formulas = {"1 / ((1 - fraction) + fraction / factor)"}},
    {"little",
     {{"items", TAKES_QUANTITY, true}, {"rate", TAKES_RATE, true}, {"time", TAKES_TIME, true}},
     "the third of items in a system, their rate of arrival and their time in it",
     little,
     .elementwise = true,
     .formulas = {"rate * time", "items / time", "items / rate"}},
    {0},
};
