/* The law is fitted again to each replicate of the data. Measured points bring their own replicates. Where
 * they have none, or the law misses them by more than their noise explains, replicates are drawn around the
 * law, as far off as its residuals are. */
#include "calc/scaling_fit.h"

#include "model/quantity.h"

#include <math.h>

/* Residuals with over this many times the variance of the points are the law's fault. */
enum { MOST_EXPLAINED_VARIANCE = 4 };
/* With fewer, a noisy replicate may have its best law far from that of the data. */
enum { MANY_POINTS = 32 };

/* False if some point has no interval. */
static bool mean_variance(const GPtrArray *points, double *variance) {
    *variance = 0;
    for (size_t i = 0; i < points->len; i++) {
        const Quantity *point = &((const Value *)points->pdata[i])->quantity;
        if (point->no_interval || !quantity_replicates(point))
            return false;
        *variance += pow(statistics_stddev(quantity_replicates(point), REPLICATES), 2) / points->len;
    }
    return isfinite(*variance);
}

/* A median's replicates are widened for the doubt about its spread, and a fit to SPARE more points than it
 * needs averages that doubt away. Unnarrowed, its 95% intervals cover 98% in simulation. */
static void draw_from_points(const GPtrArray *points, size_t spare, size_t draw, double *throughput) {
    double narrowing = 1 - 0.15 * spare / points->len;
    for (size_t i = 0; i < points->len; i++) {
        const Quantity *point = &((const Value *)points->pdata[i])->quantity;
        throughput[i] = point->number + narrowing * (quantity_replicates(point)[draw] - point->number);
    }
}

/* The noise is itself uncertain, by a chi-squared factor, which gives the parameters Student's tails. */
static void draw_around_law(const UslData *data, Usl law, size_t spare, Random *random, double *throughput) {
    double chi_squared = 0;
    for (size_t i = 0; i < spare; i++)
        chi_squared += pow(random_normal(random), 2);
    double noise = sqrt(usl_squared_error(data, law) / chi_squared);
    for (size_t i = 0; i < data->count; i++)
        throughput[i] = usl_throughput(law, data->n[i]) + noise * random_normal(random);
}

static void replicate(ScalingFit *fit, const UslData *data, const GPtrArray *points) {
    size_t spare = data->count - (data->with_beta ? 3 : 2);
    double squares = usl_squared_error(data, fit->law);
    double variance;
    bool by_points = mean_variance(points, &variance) &&
                     (spare == 0 || squares / spare <= MOST_EXPLAINED_VARIANCE * variance);
    if (!by_points && spare == 0) {
        fit->no_interval = g_intern_static_string("no interval: there are only as many points as parameters");
        return;
    }
    g_autofree double *throughput = g_new(double, data->count);
    g_autofree char *identity = g_strdup_printf("%.6g", statistics_sum(data->throughput, data->count));
    Random random = {random_seed(identity)};
    const Usl *near = data->count >= MANY_POINTS ? &fit->law : NULL;
    for (size_t draw = 0; draw < REPLICATES; draw++) {
        if (by_points)
            draw_from_points(points, spare, draw, throughput);
        else
            draw_around_law(data, fit->law, spare, &random, throughput);
        fit->replicates[draw] = usl_fit(&(UslData){data->n, throughput, data->count, data->with_beta}, near);
    }
}

ScalingFit *scaling_fit(const double *n, const Column *throughputs, size_t count, bool with_beta) {
    g_autoptr(GPtrArray) points = g_ptr_array_new_with_free_func((GDestroyNotify)value_unref);
    g_autofree double *throughput = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        g_ptr_array_add(points, column_get(throughputs, i));
        throughput[i] = column_number(throughputs, i);
    }
    UslData data = {n, throughput, count, with_beta};
    ScalingFit *fit = g_new0(ScalingFit, 1);
    fit->law = usl_fit(&data, NULL);
    double error = sqrt(usl_squared_error(&data, fit->law) / count) / statistics_mean(throughput, count);
    fit->error = error < 1e-9 ? 0 : error;
    replicate(fit, &data, points);
    return fit;
}

Value *scaling_fit_value(const ScalingFit *fit, double (*property)(Usl law), Unit unit) {
    Value *value = value_number(property(fit->law), unit);
    if (value->type != VALUE_QUANTITY)
        return value;
    value->quantity.no_interval = fit->no_interval;
    if (fit->no_interval)
        return value;
    value->quantity.replicates = g_new(double, REPLICATES);
    for (size_t draw = 0; draw < REPLICATES; draw++)
        value->quantity.replicates[draw] = property(fit->replicates[draw]);
    return value;
}
