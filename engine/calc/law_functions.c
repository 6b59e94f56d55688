/* The laws of performance. An impossible argument is an error. A replicate that strays out of range is only
 * noise, so the formulas clamp it. */
#include "calc/formula.h"
#include "calc/function.h"
#include "calc/usl.h"
#include "model/format.h"
#include "model/quantity.h"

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

static bool require_fraction(const Call *call, size_t index, GError **error) {
    return require_within(call, index, 0, 1, "between 0 and 1, such as 0.85 or 85%", error);
}

static bool require_count(const Call *call, size_t index, GError **error) {
    return require_within(call, index, 1, INFINITY, "at least 1", error);
}

static double amdahl_speedup(double *x, G_GNUC_UNUSED size_t count) {
    double fraction = CLAMP(x[0], 0, 1);
    return 1 / ((1 - fraction) + fraction / fmax(x[1], G_MINDOUBLE));
}

static Value *amdahl(const Call *call, GError **error) {
    if (!require_fraction(call, 0, error) ||
        !require_within(call, 1, G_MINDOUBLE, INFINITY, "above 0", error))
        return NULL;
    return formula_apply((Formula){.compute = amdahl_speedup}, call->arguments, 2, &UNIT_NONE);
}

static double gustafson_speedup(double *x, G_GNUC_UNUSED size_t count) {
    double fraction = CLAMP(x[0], 0, 1);
    return (1 - fraction) + fraction * x[1];
}

static Value *gustafson(const Call *call, GError **error) {
    if (!require_fraction(call, 0, error) || !require_count(call, 1, error))
        return NULL;
    return formula_apply((Formula){.compute = gustafson_speedup}, call->arguments, 2, &UNIT_NONE);
}

static double serial_part(double *x, G_GNUC_UNUSED size_t count) {
    return x[1] > 1 && x[0] > 0 ? (1 / x[0] - 1 / x[1]) / (1 - 1 / x[1]) : NAN;
}

static double parallel_part(double *x, size_t count) {
    double serial = serial_part(x, count);
    return 1 - CLAMP(serial, 0, 1);
}

/* A sweep has a row for one processor, so that is no mistake. */
static Value *from_speedup(const Call *call, double (*compute)(double *, size_t), GError **error) {
    if (!require_within(call, 0, G_MINDOUBLE, INFINITY, "above 0", error) || !require_count(call, 1, error))
        return NULL;
    return formula_apply((Formula){compute, "one processor says nothing of what runs in parallel"},
                         call->arguments, 2, &UNIT_PERCENT);
}

static Value *karp_flatt(const Call *call, GError **error) {
    return from_speedup(call, serial_part, error);
}

/* A speedup outside 1 to n is a mistake if it was typed, and a finding if it was measured. */
static Value *parallel_fraction(const Call *call, GError **error) {
    g_autoptr(Value) fraction = from_speedup(call, parallel_part, error);
    if (!fraction || fraction->type != VALUE_QUANTITY)
        return g_steal_pointer(&fraction);
    const Quantity *speedup = &call->arguments[0]->quantity;
    double n = call->arguments[1]->quantity.number;
    if (!quantity_replicates(speedup) && !speedup->no_interval &&
        !require_within(call, 0, 1, n, "between 1 and n (karp_flatt takes any)", error))
        return NULL;
    double low, high;
    quantity_spread(speedup, &low, &high);
    if (high < 1 || low > n * (1 + 1e-12))
        return value_unavailable_in(UNIT_PERCENT, CAUSE_UNMEASURED,
                                    "Amdahl's law cannot explain a speedup below 1 or above n");
    return g_steal_pointer(&fraction);
}

static double usl_speedup(double *x, G_GNUC_UNUSED size_t count) {
    return usl_throughput((Usl){CLAMP(x[0], 0, 1), fmax(x[1], 0), 1}, x[2]);
}

static Value *usl(const Call *call, GError **error) {
    if (!require_fraction(call, 0, error) || !require_within(call, 1, 0, INFINITY, "at least 0", error) ||
        !require_count(call, 2, error))
        return NULL;
    return formula_apply((Formula){usl_speedup, "n must be finite"}, call->arguments, 3, &UNIT_NONE);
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

static Value *bdp(const Call *call, GError **error) {
    if (!require_within(call, 0, 0, INFINITY, "at least 0", error) ||
        !require_within(call, 1, 0, INFINITY, "at least 0", error))
        return NULL;
    Unit rate;
    bool known = operand_unit(call->arguments[0], &rate);
    /* Links are rated in bits, but windows and buffers are sized in bytes. */
    Unit unit = {.data = rate.data};
    return formula_apply((Formula){.compute = little_product}, call->arguments, 2, known ? &unit : NULL);
}

const Function law_functions[] = {
    {"amdahl",
     {{"fraction", .takes = TAKES_PLAIN}, {"factor", .takes = TAKES_PLAIN}},
     "the speedup of the whole when a fraction of its time gets faster by a factor",
     amdahl,
     .elementwise = true,
     .formulas = {"1 / ((1 - fraction) + fraction / factor)"}},
    {"gustafson",
     {{"fraction", .takes = TAKES_PLAIN}, {"n", .takes = TAKES_PLAIN}},
     "the speedup on n processors of a job that grows with them",
     gustafson,
     .elementwise = true,
     .formulas = {"(1 - fraction) + fraction * n"}},
    {"parallel_fraction",
     {{"speedup", .takes = TAKES_PLAIN}, {"n", .takes = TAKES_PLAIN}},
     "the fraction for which Amdahl's law gives that speedup on n processors",
     parallel_fraction,
     .elementwise = true,
     .formulas = {"(1 - 1 / speedup) / (1 - 1 / n)"}},
    {"karp_flatt",
     {{"speedup", .takes = TAKES_PLAIN}, {"n", .takes = TAKES_PLAIN}},
     "the serial fraction that a speedup on n processors implies",
     karp_flatt,
     .elementwise = true,
     .formulas = {"(1 / speedup - 1 / n) / (1 - 1 / n)"}},
    {"usl",
     {{"alpha", .takes = TAKES_PLAIN}, {"beta", .takes = TAKES_PLAIN}, {"n", .takes = TAKES_PLAIN}},
     "the speedup by the Universal Scalability Law",
     usl,
     .elementwise = true,
     .formulas = {"n / (1 + alpha * (n - 1) + beta * n * (n - 1))"}},
    {"bdp",
     {{"rate", .takes = TAKES_RATE}, {"rtt", .takes = TAKES_TIME}},
     "the data in flight that keeps a link full",
     bdp,
     .elementwise = true,
     .formulas = {"rate * rtt"}},
    {"little",
     {{"items", TAKES_QUANTITY, true}, {"rate", TAKES_RATE, true}, {"time", TAKES_TIME, true}},
     "the third of items in a system, their rate of arrival and their time in it",
     little,
     .elementwise = true,
     .formulas = {"rate * time", "items / time", "items / rate"}},
    {0},
};
