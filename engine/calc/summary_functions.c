/* One number for many. The many are a packed column, which is exact; the cells of a list, whose replicates go
 * through the statistic; or the runs of a measurement, which are a sample, so that the statistic has an
 * interval of its own. */
#include "calc/formula.h"
#include "calc/function.h"
#include "model/column.h"
#include "model/quantity.h"

#include <math.h>

/* With fewer observations beyond a percentile, no two of them can bracket it 95% of the time. */
enum { FEWEST_BEYOND_PERCENTILE = 4 };

typedef enum { SUMMARY_SUM, SUMMARY_MEAN, SUMMARY_STDDEV, SUMMARY_QUANTILE } Summary;

/* Each formula takes the values, and then the fraction of a quantile. */
static double sum_of(double *x, size_t count) {
    return statistics_sum(x, count - 1);
}

static double mean_of(double *x, size_t count) {
    return statistics_mean(x, count - 1);
}

static double stddev_of(double *x, size_t count) {
    return statistics_stddev(x, count - 1);
}

static double quantile_of(double *x, size_t count) {
    return statistics_select(x, count - 1, x[count - 1]);
}

static const Formula formulas[] = {
    [SUMMARY_SUM] = {.compute = sum_of},
    [SUMMARY_MEAN] = {.compute = mean_of},
    [SUMMARY_STDDEV] = {stddev_of, "a standard deviation needs two finite values"},
    [SUMMARY_QUANTILE] = {.compute = quantile_of},
};

static Value *nothing_to_summarize(const Unit *unit) {
    g_autoptr(Value) empty = value_unavailable(CAUSE_UNMEASURED, NO_VALUES);
    return unavailable_like(empty, unit);
}

static Value *summarize_numbers(Summary summary, double fraction, const GArray *numbers, Unit unit) {
    g_autofree double *x = g_new(double, numbers->len + 1);
    size_t count = 0;
    for (size_t i = 0; i < numbers->len; i++)
        if (!isnan(g_array_index(numbers, double, i)))
            x[count++] = g_array_index(numbers, double, i);
    if (count == 0)
        return nothing_to_summarize(&unit);
    x[count] = fraction;
    double number = formulas[summary].compute(x, count + 1);
    if (isnan(number) && formulas[summary].undefined)
        return value_unavailable_in(unit, CAUSE_UNMEASURED, formulas[summary].undefined);
    return value_number(number, unit);
}

static const char *why_no_interval(double fraction, size_t count) {
    double beyond = MIN(fraction, 1 - fraction);
    if (beyond == 0)
        return g_intern_static_string("no interval: the least or greatest run has none");
    double needed = ceil(FEWEST_BEYOND_PERCENTILE / beyond - 1e-6);
    if (fraction == 0.5 || count >= needed)
        return NULL;
    g_autofree char *reason = g_strdup_printf("no interval: %zu runs, and one for percentile %g needs %.0f",
                                              count, 100 * fraction, needed);
    return g_intern_string(reason);
}

static double *replicate_runs(Summary summary, double fraction, const Quantity *measured) {
    size_t count = measured->runs->len;
    g_autofree double *sorted = quantity_sorted_runs(measured);
    Random random = {random_seed_mix(measured->seed, summary == SUMMARY_QUANTILE
                                                         ? (uint64_t)(fraction * 1e9)
                                                         : summary == SUMMARY_STDDEV)};
    if (summary == SUMMARY_QUANTILE)
        return bootstrap_quantile(sorted, count, fraction, &random);
    if (summary == SUMMARY_STDDEV)
        return replicate_stddev(sorted, count, &random);
    double *replicates = replicate_mean(sorted, count, &random);
    for (size_t i = 0; summary == SUMMARY_SUM && i < REPLICATES; i++)
        replicates[i] *= count;
    return replicates;
}

static Value *summarize_runs(Summary summary, double fraction, const Value *value) {
    const Quantity *measured = &value->quantity;
    if (summary == SUMMARY_QUANTILE && fraction == 0.5)
        return value_ref(value);
    Value *result = summarize_numbers(summary, fraction, measured->runs, measured->unit);
    if (result->type != VALUE_QUANTITY)
        return result;
    Quantity *quantity = &result->quantity;
    quantity->origin = measured->origin;
    quantity->crowding = measured->crowding;
    quantity->no_interval = measured->no_interval;
    if (summary == SUMMARY_QUANTILE && !quantity->no_interval)
        quantity->no_interval = why_no_interval(fraction, measured->runs->len);
    bool is_extreme = summary == SUMMARY_QUANTILE && (fraction == 0 || fraction == 1);
    if (measured->runs->len > 1 && !is_extreme)
        quantity->replicates = replicate_runs(summary, fraction, measured);
    return result;
}

static Value *summarize_cells(Summary summary, double fraction, const Column *list, GError **error) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)value_unref);
    Unit unit, cell_unit;
    bool known = column_unit(list, &unit);
    for (size_t row = 0; row < list->length; row++) {
        Value *cell = column_get(list, row);
        g_ptr_array_add(cells, cell);
        if (!operand_may_be(cell, VALUE_QUANTITY)) {
            fail(error, "expected numbers, but found %s", value_description(cell));
            return NULL;
        }
        if (operand_unit(cell, &cell_unit) && !unit_same_dimension(unit, cell_unit)) {
            fail(error, "cannot combine %s with %s", unit_description(unit), unit_description(cell_unit));
            return NULL;
        }
    }
    if (list->length == 0)
        return nothing_to_summarize(NULL);
    g_ptr_array_add(cells, value_number(fraction, UNIT_NONE));
    return formula_apply(formulas[summary], (const Value *const *)cells->pdata, cells->len,
                         known ? &unit : NULL);
}

static Value *summarize_list(Summary summary, double fraction, const Column *list, GError **error) {
    if (list->type == COLUMN_NUMBERS)
        return summarize_numbers(summary, fraction, list->numbers, list->unit);
    if (list->type != COLUMN_INSTANTS || (summary != SUMMARY_QUANTILE && summary != SUMMARY_MEAN))
        return summarize_cells(summary, fraction, list, error);
    g_autoptr(Value) seconds = summarize_numbers(summary, fraction, list->numbers, UNIT_SECONDS);
    return seconds->type == VALUE_QUANTITY ? value_instant(seconds->quantity.number)
                                           : unavailable_like(seconds, NULL);
}

static Value *summarize(Summary summary, double fraction, const Value *const *values, size_t count,
                        GError **error) {
    if (count == 1) {
        /* The sum of a column is the sum of its rows, however few they are. */
        g_autoptr(Value) single = summary == SUMMARY_SUM ? value_ref(values[0]) : operand_single(values[0]);
        if (single->type == VALUE_QUANTITY && single->quantity.runs)
            return summarize_runs(summary, fraction, single);
        if (values[0]->type == VALUE_LIST)
            return summarize_list(summary, fraction, values[0]->list, error);
    }
    g_autoptr(Column) list = column_new(COLUMN_CELLS, UNIT_NONE);
    for (size_t i = 0; i < count; i++)
        column_add(list, operand_single(values[i]));
    return summarize_list(summary, fraction, list, error);
}

static Value *sum(const Call *call, GError **error) {
    return summarize(SUMMARY_SUM, 0, call->arguments, 1, error);
}

static Value *mean(const Call *call, GError **error) {
    return summarize(SUMMARY_MEAN, 0, call->arguments, 1, error);
}

static Value *stddev(const Call *call, GError **error) {
    return summarize(SUMMARY_STDDEV, 0, call->arguments, 1, error);
}

static Value *min(const Call *call, GError **error) {
    return summarize(SUMMARY_QUANTILE, 0, call->arguments, call->count, error);
}

static Value *median(const Call *call, GError **error) {
    return summarize(SUMMARY_QUANTILE, 0.5, call->arguments, 1, error);
}

static Value *max(const Call *call, GError **error) {
    return summarize(SUMMARY_QUANTILE, 1, call->arguments, call->count, error);
}

static Value *percentile(const Call *call, GError **error) {
    const Value *rank = call->arguments[1];
    if (rank->type == VALUE_UNAVAILABLE) {
        g_autoptr(Value) middle = median(call, error);
        Unit unit;
        if (!middle)
            return NULL;
        return unavailable_like(operand_unavailable((const Value *[]){middle, rank}, 2),
                                operand_unit(middle, &unit) ? &unit : NULL);
    }
    double fraction = rank->quantity.number / (rank->quantity.unit.style == STYLE_PERCENT ? 1 : 100);
    if (fraction < 0 || fraction > 1) {
        fail(error, "a percentile lies between 0 and 100, as in percentile(x, 99)");
        return NULL;
    }
    return summarize(SUMMARY_QUANTILE, fraction, call->arguments, 1, error);
}

const Function summary_functions[] = {
    {"sum", {{.name = "x"}}, "the total", .call = sum},
    {"min", {{.name = "x"}}, "the least", min, .variadic = true},
    {"max", {{.name = "x"}}, "the greatest", max, .variadic = true},
    {"mean", {{.name = "x"}}, "the arithmetic mean", .call = mean},
    {"median", {{.name = "x"}}, "the middle value", .call = median},
    {"stddev", {{.name = "x"}}, "the standard deviation of a sample", .call = stddev},
    {"percentile",
     {{.name = "x"}, {"rank", .takes = TAKES_PLAIN}},
     "the value below which rank percent lie",
     .call = percentile},
    {0},
};
