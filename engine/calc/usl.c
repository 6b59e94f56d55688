/* Levenberg-Marquardt knows no bounds. But the best law within them leaves each parameter either free or on a
 * bound, so each such choice is fitted, and the best that stays inside wins. */
#include "calc/usl.h"

#include <cminpack.h>
#include <glib.h>
#include <math.h>

enum { MOST_PARAMETERS = 3 };

static double slowdown(Usl law, double n) {
    return 1 + law.alpha * (n - 1) + law.beta * n * (n - 1);
}

double usl_throughput(Usl law, double n) {
    return law.gamma * n / slowdown(law, n);
}

double usl_peak_n(Usl law) {
    return law.beta > 0 ? fmax(1, sqrt((1 - law.alpha) / law.beta)) : INFINITY;
}

double usl_peak_throughput(Usl law) {
    return law.beta > 0 ? usl_throughput(law, usl_peak_n(law)) : law.gamma / law.alpha;
}

double usl_squared_error(const UslData *data, Usl law) {
    double sum = 0;
    for (size_t i = 0; i < data->count; i++)
        sum += pow(usl_throughput(law, data->n[i]) - data->throughput[i], 2);
    return sum;
}

/* The free parameters are gamma, then alpha and beta unless they are held. */
typedef struct {
    const UslData *data;
    double alpha, beta; /* NaN if it is free */
} Face;

static Usl law_at(const Face *face, const double *x) {
    Usl law = {face->alpha, face->beta, *x++};
    if (isnan(law.alpha))
        law.alpha = *x++;
    if (isnan(law.beta))
        law.beta = *x;
    return law;
}

static int evaluate(void *context, int count, G_GNUC_UNUSED int parameters, const double *x,
                    double *residuals, double *jacobian, int stride, int wanted) {
    const Face *face = context;
    Usl law = law_at(face, x);
    for (int i = 0; i < count; i++) {
        double n = face->data->n[i];
        double model = usl_throughput(law, n);
        if (wanted == 1) {
            residuals[i] = model - face->data->throughput[i];
            continue;
        }
        double by_alpha = -model * (n - 1) / slowdown(law, n);
        int at = i;
        jacobian[at] = n / slowdown(law, n);
        if (isnan(face->alpha))
            jacobian[at += stride] = by_alpha;
        if (isnan(face->beta))
            jacobian[at + stride] = by_alpha * n;
    }
    return 0;
}

/* A first guess, from the least and the greatest n: the slowdown between them is shared by the free causes.
 */
static int guess(const Face *face, double *x) {
    const UslData *data = face->data;
    size_t first = 0, last = 0;
    for (size_t i = 0; i < data->count; i++) {
        first = data->n[i] < data->n[first] ? i : first;
        last = data->n[i] > data->n[last] ? i : last;
    }
    int count = 0;
    double n = data->n[last];
    x[count++] = data->throughput[first] / data->n[first];
    double excess = fmax(x[0] * n / data->throughput[last] - 1, 0) / (n - 1);
    excess /= isnan(face->alpha) && isnan(face->beta) ? 2 : 1;
    if (isnan(face->alpha))
        x[count++] = excess;
    if (isnan(face->beta))
        x[count++] = excess / n;
    return count;
}

static int start_from(const Face *face, Usl near, double *x) {
    int count = 0;
    x[count++] = near.gamma;
    if (isnan(face->alpha))
        x[count++] = near.alpha;
    if (isnan(face->beta))
        x[count++] = near.beta;
    return count;
}

/* A fit from NEAR is one of many replicates, whose last digits do not matter. */
static Usl fit_face(const Face *face, const Usl *near) {
    int count = (int)face->data->count;
    int work_size = 5 * MOST_PARAMETERS + count;
    g_autofree double *residuals = g_new(double, count);
    g_autofree double *jacobian = g_new(double, (size_t)count *MOST_PARAMETERS);
    g_autofree double *work = g_new(double, work_size);
    double x[MOST_PARAMETERS] = {0};
    int pivots[MOST_PARAMETERS];
    int parameters = near ? start_from(face, *near, x) : guess(face, x);
    lmder1(evaluate, (void *)face, count, parameters, x, residuals, jacobian, count, near ? 1e-6 : 1e-12,
           pivots, work, work_size);
    return law_at(face, x);
}

/* Whether the error would grow if a held parameter left its bound (the Karush-Kuhn-Tucker conditions). */
static bool is_best(const Face *face, Usl law) {
    double by_alpha = 0, by_beta = 0;
    for (size_t i = 0; i < face->data->count; i++) {
        double n = face->data->n[i], model = usl_throughput(law, n);
        double slope = (face->data->throughput[i] - model) * model * (n - 1) / slowdown(law, n);
        by_alpha += slope;
        by_beta += slope * n;
    }
    return (isnan(face->alpha) || (face->alpha == 0 ? by_alpha >= 0 : by_alpha <= 0)) &&
           (isnan(face->beta) || !face->data->with_beta || by_beta >= 0);
}

Usl usl_fit(const UslData *data, const Usl *near) {
    static const double held[][2] = {{NAN, NAN}, {NAN, 0}, {0, NAN}, {1, NAN}, {0, 0}, {1, 0}};
    Usl best = {0};
    double least = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(held); i++) {
        if (isnan(held[i][1]) && !data->with_beta)
            continue;
        Face face = {data, held[i][0], held[i][1]};
        Usl law = fit_face(&face, near);
        /* What is left of a parameter that is truly 0 is rounding. */
        law.alpha = fabs(law.alpha) < 1e-12 ? 0 : law.alpha;
        law.beta = fabs(law.beta) < 1e-14 ? 0 : law.beta;
        double error = usl_squared_error(data, law);
        if (!(law.alpha >= 0 && law.alpha <= 1 && law.beta >= 0 && error < least))
            continue;
        if (near ? is_best(&face, law) : i == (data->with_beta ? 0 : 1))
            return law;
        best = law;
        least = error;
    }
    return best;
}
