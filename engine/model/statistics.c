#include "model/statistics.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a;
    double y = *(const double *)b;
    return (x > y) - (x < y);
}

void statistics_sort(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
}

/* Neumaier's summation, which adds back what each step rounds away. Without it, a million tenths are not
 * 100,000 to the twelve digits that a comparison asks for. */
double statistics_sum(const double *values, size_t count) {
    double sum = 0, lost = 0;
    for (size_t i = 0; i < count; i++) {
        double term = values[i], next = sum + term;
        lost += fabs(sum) >= fabs(term) ? (sum - next) + term : (term - next) + sum;
        sum = next;
    }
    return isfinite(sum) ? sum + lost : sum;
}

/* The division may round the mean of equal values away from them, which would give them a deviation. */
double statistics_mean(const double *values, size_t count) {
    size_t equal = 1;
    while (equal < count && values[equal] == values[0])
        equal++;
    return equal == count ? values[0] : statistics_sum(values, count) / count;
}

double statistics_stddev(const double *values, size_t count) {
    double mean = statistics_mean(values, count);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return count > 1 ? sqrt(squares / (count - 1)) : NAN;
}

static double between(double low, double high, double part) {
    return part == 0 || low == high ? low : low + part * (high - low);
}

double statistics_quantile(const double *sorted, size_t count, double fraction) {
    double position = fraction * (count - 1);
    size_t below = (size_t)position;
    return between(sorted[below], sorted[MIN(below + 1, count - 1)], position - below);
}

static void swap(double *a, double *b) {
    double held = *a;
    *a = *b;
    *b = held;
}

void statistics_place(double *values, size_t count, ptrdiff_t rank) {
    Random random = {count};
    for (ptrdiff_t first = 0, last = count - 1; first < last;) {
        double pivot = values[first + random_below(&random, last - first + 1)];
        ptrdiff_t up = first;
        ptrdiff_t down = last;
        while (up <= down) {
            while (values[up] < pivot)
                up++;
            while (values[down] > pivot)
                down--;
            if (up <= down)
                swap(&values[up++], &values[down--]);
        }
        if (down < rank)
            first = up;
        if (rank < up)
            last = down;
    }
}

double statistics_select(double *values, size_t count, double fraction) {
    size_t below = (size_t)(fraction * (count - 1));
    statistics_place(values, count, below);
    if (below + 1 < count)
        statistics_place(values + below + 1, count - below - 1, 0);
    return statistics_quantile(values, count, fraction);
}

/* A smoothed bootstrap, after Hutson's fractional order statistics: the quantile p of n draws lies at a
 * Beta(mp, m(1 - p)) part of the way through them. Plain resampling can only land on the values themselves,
 * and so covers the median of seven just 87.5% of the time. Hutson's m is n + 1, with which a ratio of two
 * medians is covered 98% of the time in simulation; n + 2 keeps both a median and a ratio nearer 95%. */
double *bootstrap_quantile(const double *sorted, size_t count, double fraction, Random *random) {
    double *replicates = g_new(double, REPLICATES);
    for (size_t i = 0; i < REPLICATES; i++) {
        double rank = (count + 1) * random_beta(random, (count + 2) * fraction, (count + 2) * (1 - fraction));
        replicates[i] = statistics_quantile(sorted, count, CLAMP((rank - 1) / (count - 1), 0, 1));
    }
    return replicates;
}

/* By Student's t, because resampling a few values understates how far their mean can be off. */
double *replicate_mean(const double *values, size_t count, Random *random) {
    double mean = statistics_mean(values, count);
    double standard_error = statistics_stddev(values, count) / sqrt(count);
    double *replicates = g_new(double, REPLICATES);
    for (size_t i = 0; i < REPLICATES; i++)
        replicates[i] = mean + standard_error * random_student(random, count - 1);
    return replicates;
}

/* After Bonett: the error of the logarithm of a variance grows with the kurtosis. */
double *replicate_stddev(const double *values, size_t count, Random *random) {
    double mean = statistics_mean(values, count);
    double stddev = statistics_stddev(values, count);
    double fourth_powers = 0;
    for (size_t i = 0; stddev > 0 && i < count; i++)
        fourth_powers += pow((values[i] - mean) / stddev, 4);
    /* A small sample rarely shows its tails, so they are taken to be no lighter than a normal one's. */
    double kurtosis = fmax(3, count * fourth_powers / pow(count - 1, 2));
    double standard_error = sqrt((kurtosis - (count - 3.0) / count) / (count - 1));
    double *replicates = g_new(double, REPLICATES);
    for (size_t i = 0; i < REPLICATES; i++)
        replicates[i] = stddev * exp(standard_error * random_student(random, count - 1) / 2);
    return replicates;
}
