#include "measure/cautions.h"

#include "model/statistics.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

enum { FEWEST_RUNS = 10, FEWEST_FOR_MODES = 20 };

/* Of the median: smaller effects are the everyday noise of a machine. */
static const double matters = 0.1;

static double *sorted_copy(const double *runs, size_t count) {
    double *sorted = g_memdup2(runs, count * sizeof *runs);
    statistics_sort(sorted, count);
    return sorted;
}

static double quartile_range(const double *sorted, size_t count) {
    return statistics_quantile(sorted, count, 0.75) - statistics_quantile(sorted, count, 0.25);
}

/* Mann and Whitney's test of the first half against the second, at the 1% level. */
static bool drifts(const double *runs, size_t count, double median) {
    size_t half = count / 2;
    g_autofree double *early = sorted_copy(runs, half);
    g_autofree double *late = sorted_copy(runs + count - half, half);
    double wins = 0;
    for (size_t i = 0, beaten = 0; i < half; i++) {
        while (beaten < half && late[beaten] < early[i])
            beaten++;
        wins += (double)beaten;
    }
    double pairs = (double)half * (double)half;
    double z = (wins - pairs / 2) / sqrt(pairs * (2.0 * (double)half + 1) / 12);
    double shift = statistics_quantile(late, half, 0.5) - statistics_quantile(early, half, 0.5);
    return fabs(z) > 2.58 && fabs(shift) > matters * median;
}

/* Two groups, each with a quarter of the runs or more, that lie much further apart than either is wide. */
static bool has_two_modes(const double *sorted, size_t count, double median) {
    for (size_t low = count / 4; count >= FEWEST_FOR_MODES && low <= count - count / 4; low++) {
        double width = fmax(quartile_range(sorted, low), quartile_range(sorted + low, count - low));
        double gap =
            statistics_quantile(sorted + low, count - low, 0.1) - statistics_quantile(sorted, low, 0.9);
        if (gap > 3 * width && gap > 2 * matters * median)
            return true;
    }
    return false;
}

/* The median shrugs off a few slow runs, so it takes a tenth of them: beyond Tukey's outer fence, and twice
 * as slow as usual. */
static bool has_outliers(const double *sorted, size_t count, double median) {
    double fence = statistics_quantile(sorted, count, 0.75) + 3 * quartile_range(sorted, count);
    return sorted[count - MAX(2, count / 10)] > fmax(fence, 2 * median);
}

Caution caution_for(const double *runs, size_t count) {
    if (count < FEWEST_RUNS)
        return CAUTION_NONE;
    g_autofree double *sorted = sorted_copy(runs, count);
    double median = statistics_quantile(sorted, count, 0.5);
    if (drifts(runs, count, median))
        return CAUTION_DRIFT;
    if (has_two_modes(sorted, count, median))
        return CAUTION_TWO_MODES;
    return has_outliers(sorted, count, median) ? CAUTION_OUTLIERS : CAUTION_NONE;
}
