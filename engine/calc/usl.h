/* Gunther's Universal Scalability Law: X(n) = gamma n / (1 + alpha (n - 1) + beta n (n - 1)). Without beta it
 * is Amdahl's law, and alpha is the serial fraction. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double alpha; /* contention, from 0 to 1 */
    double beta;  /* coherency, from 0 */
    double gamma; /* the throughput of one */
} Usl;

double usl_throughput(Usl law, double n);
/* Where the throughput is greatest, and how great. Either may be infinite. */
double usl_peak_n(Usl law);
double usl_peak_throughput(Usl law);

typedef struct {
    const double *n, *throughput; /* N is at least 1, and no two are equal */
    size_t count;                 /* at least as many as there are parameters */
    bool with_beta;
} UslData;

/* The law of least squared error in throughput, within the bounds. Given a law NEAR it, the first minimum
 * found from there is taken, which is quicker.
 */
Usl usl_fit(const UslData *data, const Usl *near);
double usl_squared_error(const UslData *data, Usl law);
