#include "calc/formula.h"

#include "model/quantity.h"

#include <math.h>

typedef struct {
    Formula formula;
    const Value *const *operands;
    size_t count;
    double *x;
} Application;

static const Quantity *operand(const Application *application, size_t index) {
    return &application->operands[index]->quantity;
}

static void load_numbers(const Application *application) {
    for (size_t i = 0; i < application->count; i++)
        application->x[i] = operand(application, i)->number;
}

static double compute(const Application *application) {
    return application->formula.compute(application->x, application->count);
}

static double *replicate(const Application *application) {
    bool uncertain = false;
    for (size_t i = 0; i < application->count; i++)
        uncertain |= quantity_replicates(operand(application, i)) != NULL;
    if (!uncertain)
        return NULL;
    double *results = g_new(double, REPLICATES);
    for (size_t draw = 0; draw < REPLICATES; draw++) {
        bool defined = true;
        for (size_t i = 0; i < application->count; i++) {
            const double *replicates = quantity_replicates(operand(application, i));
            application->x[i] = replicates ? replicates[draw] : operand(application, i)->number;
            defined &= !isnan(application->x[i]);
        }
        results[draw] = defined ? compute(application) : NAN;
    }
    return results;
}

/* How far the formula now lies from RESULT, beyond rounding. */
static double movement(const Application *application, double result) {
    double distance = fabs(compute(application) - result);
    return distance > 1e-9 * fabs(result) ? distance : 0;
}

/* The effect of a slower machine on all that ORIGIN timed: its times grow by SLOWDOWN, and its rates shrink.
 */
static double movement_by_slowdown(const Application *application, const char *origin, double slowdown,
                                   double result) {
    load_numbers(application);
    for (size_t i = 0; i < application->count; i++) {
        const Quantity *quantity = operand(application, i);
        if (quantity->origin == origin)
            application->x[i] *= pow(slowdown, quantity->unit.time ? quantity->unit.time : 1);
    }
    return movement(application, result);
}

/* The machine may have been slower; or faster, and without the programs that crowded it. */
static double movement_by_origin(const Application *application, const char *origin, double result) {
    double drift = 1 + DRIFT_PERCENT / 100.0, crowding = 0;
    for (size_t i = 0; i < application->count; i++)
        if (operand(application, i)->origin == origin)
            crowding = fmax(crowding, operand(application, i)->crowding);
    return fmax(movement_by_slowdown(application, origin, drift, result),
                crowding > 0 ? movement_by_slowdown(application, origin, (1 - crowding) / drift, result) : 0);
}

static double movement_by_drift(const Application *application, size_t index, double result) {
    double farthest = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        load_numbers(application);
        application->x[index] += sign * operand(application, index)->drift;
        farthest = fmax(farthest, movement(application, result));
    }
    return farthest;
}

/* A ratio of two times from one block does not move with the machine's speed, and so has no origin. */
static void trace_origins(const Application *application, Quantity *result) {
    const char *first = NULL;
    const char *previous = NULL;
    bool mixed = false;
    double farthest = 0, crowding = 0;
    for (size_t i = 0; i < application->count; i++) {
        const Quantity *quantity = operand(application, i);
        crowding = fmax(crowding, quantity->crowding);
        if (quantity->drift > 0)
            result->drift += movement_by_drift(application, i, result->number);
        if (!quantity->origin || quantity->origin == previous)
            continue;
        mixed = first != NULL;
        first = first ? first : quantity->origin;
        previous = quantity->origin;
        farthest = fmax(farthest, movement_by_origin(application, quantity->origin, result->number));
    }
    if (mixed)
        result->drift += farthest;
    if (result->unit.time || (!mixed && farthest > 0))
        result->origin = first;
    if (result->origin || result->drift > 0)
        result->crowding = crowding;
}

Value *formula_apply(Formula formula, const Value *const *operands, size_t count, const Unit *unit) {
    const Value *missing = operand_unavailable(operands, count);
    if (missing || !unit)
        return unavailable_like(missing, unit);
    g_autofree double *x = g_new(double, count);
    Application application = {formula, operands, count, x};
    load_numbers(&application);
    double number = compute(&application);
    if (isnan(number))
        return value_unavailable_in(*unit, CAUSE_UNMEASURED,
                                    formula.undefined ? formula.undefined : "the result is not a number");
    Value *result = value_number(number, *unit);
    result->quantity.replicates = replicate(&application);
    for (size_t i = 0; i < count && !result->quantity.no_interval; i++)
        result->quantity.no_interval = operands[i]->quantity.no_interval;
    trace_origins(&application, &result->quantity);
    return result;
}
