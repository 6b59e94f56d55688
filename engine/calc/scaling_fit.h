/* A scaling law fitted to throughputs, with the uncertainty of its parameters. */
#pragma once

#include "calc/usl.h"
#include "model/column.h"
#include "model/statistics.h"

typedef struct {
    Usl law;
    Usl replicates[REPLICATES];
    const char *no_interval; /* interned: why REPLICATES are not filled in; or NULL */
    double error;            /* the root mean square of its misses, over the mean throughput */
} ScalingFit;

/* Fits the first COUNT of N and of THROUGHPUTS, which are quantities. The caller frees the fit. */
ScalingFit *scaling_fit(const double *n, const Column *throughputs, size_t count, bool with_beta);
/* A PROPERTY of the fitted law, as a quantity with an interval. */
Value *scaling_fit_value(const ScalingFit *fit, double (*property)(Usl law), Unit unit);
