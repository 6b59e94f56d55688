/* Measured quantities and their uncertainty. */
#pragma once

#include "model/statistics.h"
#include "model/value.h"

/* With fewer runs, a bootstrap interval of the median misses the truth far more often than it claims. */
enum { FEWEST_RUNS_FOR_INTERVAL = 5 };

/* A repeated measurement, which stands for its median. RUNS holds at least one double, and is taken. SEED
 * must differ between measurements (random_seed of a full name). ORIGIN is NULL unless it is a time or a
 * rate. */
Value *quantity_measured(GArray *runs, Unit unit, uint64_t seed, const char *origin);

/* Its REPLICATES replicates, or NULL if it is exact or was measured once. A quantity with too few runs for an
 * interval has them too: they show whether those runs straddle a bound. Borrowed. */
const double *quantity_replicates(const Quantity *quantity);

/* The 95% interval. False if it has none; `no_interval` then says why, unless it is exact. */
bool quantity_interval(const Quantity *quantity, double *low, double *high);

/* Where the middle 95% of its replicates lie, whether or not that is an honest interval; its number twice if
 * it has none. */
void quantity_spread(const Quantity *quantity, double *low, double *high);

/* A sorted copy of its runs, which it must have. */
double *quantity_sorted_runs(const Quantity *quantity);
