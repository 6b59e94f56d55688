#include "model/quantity.h"

#include "base/text.h"

#include <math.h>

double *quantity_sorted_runs(const Quantity *quantity) {
    double *sorted = g_memdup2(quantity->runs->data, quantity->runs->len * sizeof(double));
    statistics_sort(sorted, quantity->runs->len);
    return sorted;
}

Value *quantity_measured(GArray *runs, Unit unit, uint64_t seed, const char *origin) {
    Value *value = value_number(0, unit);
    Quantity *quantity = &value->quantity;
    quantity->runs = runs;
    quantity->seed = seed;
    quantity->origin = g_intern_string(origin);
    g_autofree double *sorted = quantity_sorted_runs(quantity);
    quantity->number = statistics_quantile(sorted, runs->len, 0.5);
    if (runs->len < FEWEST_RUNS_FOR_INTERVAL) {
        g_autofree char *reason =
            g_strdup_printf("no interval: %u run%s, and an interval needs %d", runs->len,
                            text_plural(runs->len), FEWEST_RUNS_FOR_INTERVAL);
        quantity->no_interval = g_intern_string(reason);
    }
    return value;
}

const double *quantity_replicates(const Quantity *quantity) {
    if (!quantity->replicates && quantity->runs && quantity->runs->len > 1) {
        g_autofree double *sorted = quantity_sorted_runs(quantity);
        Random random = {quantity->seed};
        ((Quantity *)quantity)->replicates = bootstrap_quantile(sorted, quantity->runs->len, 0.5, &random);
    }
    return quantity->replicates;
}

void quantity_spread(const Quantity *quantity, double *low, double *high) {
    const double *replicates = quantity_replicates(quantity);
    *low = *high = quantity->number;
    if (!replicates)
        return;
    /* A replicate for which a formula had no answer could lie on either side. */
    double kept[REPLICATES];
    size_t defined = 0;
    for (size_t i = 0; i < REPLICATES; i++)
        if (!isnan(replicates[i]))
            kept[defined++] = replicates[i];
    size_t outside = REPLICATES / 40 - 1;
    size_t undefined = REPLICATES - defined;
    *low = -INFINITY;
    *high = INFINITY;
    if (undefined > outside)
        return;
    size_t lowest = outside - undefined, highest = REPLICATES - 1 - outside;
    statistics_place(kept, defined, (ptrdiff_t)lowest);
    *low = MIN(kept[lowest], quantity->number);
    statistics_place(kept, defined, (ptrdiff_t)highest);
    *high = MAX(kept[highest], quantity->number);
}

bool quantity_interval(const Quantity *quantity, double *low, double *high) {
    if (quantity->no_interval || !quantity_replicates(quantity))
        return false;
    quantity_spread(quantity, low, high);
    return true;
}
