#include "measure/rounds.h"

#include "model/quantity.h"
#include "os/clock.h"

enum { USUAL_FEWEST_RUNS = 10, MOST_RUNS = 1000 };

static const double budget_per_trial_s = 1.5;
/* Slow commands settle for the fewest runs that give an interval. */
static const double patience_per_trial_s = 10;

/* How many rounds there will be, judging by the first DONE. It depends on their time, never on their results:
 * stopping when a difference appears would bias the intervals. */
static double expected_runs(const Rounds *rounds, size_t done, double elapsed_s) {
    if (rounds->runs)
        return rounds->runs;
    double run_s = elapsed_s / (double)(done * rounds->trials);
    double fewest = CLAMP(patience_per_trial_s / run_s, FEWEST_RUNS_FOR_INTERVAL, USUAL_FEWEST_RUNS);
    return CLAMP(budget_per_trial_s / run_s, fewest, MOST_RUNS);
}

/* A new random order each round, so that drift hits the trials alike. */
static bool run_round(const Rounds *rounds, size_t *order, Random *random, bool counts, GError **error) {
    for (size_t i = 0; i < rounds->trials; i++) {
        size_t other = random_below(random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    for (size_t i = 0; i < rounds->trials; i++)
        if (!rounds->run(order[i], counts, rounds->data, error))
            return false;
    return true;
}

bool rounds_run(const Rounds *rounds, GError **error) {
    g_autofree size_t *order = g_new0(size_t, rounds->trials);
    Random random = {clock_now_ns()};
    for (size_t round = 0; round < rounds->warmup; round++)
        if (!run_round(rounds, order, &random, false, error))
            return false;
    int64_t start_ns = clock_now_ns();
    for (size_t done = 1;; done++) {
        if (!run_round(rounds, order, &random, true, error))
            return false;
        double expected = expected_runs(rounds, done, clock_since_s(start_ns));
        if ((double)done >= expected)
            return true;
        rounds->advance(((double)done + rounds->warmup) / (expected + rounds->warmup));
    }
}
