/* Statistics of plain arrays. COUNT is at least 1 throughout. */
#pragma once

#include "model/random.h"

/* An uncertain number is carried as this many replicates: values that it might have had. */
enum { REPLICATES = 1000 };

void statistics_sort(double *values, size_t count);
/* Hoare's selection: puts the value of that RANK in its place, with none greater before it and none less
 * after. */
void statistics_place(double *values, size_t count, ptrdiff_t rank);
double statistics_sum(const double *values, size_t count);
double statistics_mean(const double *values, size_t count);
/* Of a sample, so divided by COUNT - 1; NaN for one value. */
double statistics_stddev(const double *values, size_t count);
/* The value below which FRACTION of SORTED lies, interpolated between neighbours (R's type 7). */
double statistics_quantile(const double *sorted, size_t count, double fraction);
/* The same of VALUES in any order, in linear time. Reorders them. */
double statistics_select(double *values, size_t count, double fraction);

/* Each gives REPLICATES replicates of a statistic of at least two values. The caller frees them. */
double *bootstrap_quantile(const double *sorted, size_t count, double fraction, Random *random);
double *replicate_mean(const double *values, size_t count, Random *random);
double *replicate_stddev(const double *values, size_t count, Random *random);
