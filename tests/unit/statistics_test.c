#include "test.h"

#include "calc/expression.h"
#include "model/profile.h"
#include "model/quantity.h"

enum { TRIALS = 2000 };

static const size_t run_counts[] = {5, 7, 10, 30};

/* Skewed, as times are: log-normal with a median of 1. */
static Value *draw_runs(Random *random, size_t count) {
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < count; i++)
        g_array_append_vals(runs, &(double){exp(0.1 * random_normal(random))}, 1);
    return quantity_measured(runs, UNIT_NONE, random_below(random, SIZE_MAX), NULL);
}

/* The percentage of trials in which CLAIM, about samples a and b of one distribution, is inconclusive. */
static double percent_inconclusive(const char *claim, size_t count) {
    Random random = {count};
    g_autoptr(Scope) scope = scope_new(NULL);
    int inconclusive = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        scope_set(scope, "a", draw_runs(&random, count));
        scope_set(scope, "b", draw_runs(&random, count));
        g_autoptr(Value) verdict = expression_value(claim, (Place){0}, scope, NULL);
        inconclusive += verdict->truth.verdict == VERDICT_INCONCLUSIVE;
    }
    print_message("%s at %zu runs: %.1f%% inconclusive\n", claim, count, 100.0 * inconclusive / TRIALS);
    return 100.0 * inconclusive / TRIALS;
}

TEST(an_interval_covers_the_true_median) {
    for (size_t i = 0; i < G_N_ELEMENTS(run_counts); i++)
        assert_near(percent_inconclusive("a == 1", run_counts[i]), 95, 3);
}

TEST(an_interval_covers_the_true_ratio) {
    for (size_t i = 0; i < G_N_ELEMENTS(run_counts); i++)
        assert_near(percent_inconclusive("a / b == 1", run_counts[i]), 95, 3);
}

TEST(like_samples_are_rarely_called_different) {
    assert_true(percent_inconclusive("a != b", 6) >= 94);
    assert_true(percent_inconclusive("a != b", 20) >= 94);
}

TEST(a_true_difference_is_found) {
    assert_true(percent_inconclusive("a < 1.2 * b", 30) < 5);
}

TEST(other_statistics_of_runs_are_covered) {
    assert_near(percent_inconclusive("mean(a) == exp(0.005)", 5), 95, 3);
    assert_near(percent_inconclusive("stddev(a) == 0.10075", 10), 95, 3);
    assert_near(percent_inconclusive("percentile(a, 90) == exp(0.128155)", 40), 95, 3);
}

/* 400 samples that fall evenly on the functions f and g, each of which has STACKS callees. */
static Value *draw_profile(Random *random, size_t stacks) {
    Profile *profile = profile_new("CPU time", UNIT_SECONDS, 1);
    profile->seed = random_below(random, SIZE_MAX);
    for (int i = 0; i < 400; i++) {
        uint32_t caller = profile_frame(profile, random_below(random, 2) ? "f" : "g", 1, FRAME_FUNCTION);
        g_autofree char *name = g_strdup_printf("%zu", random_below(random, stacks));
        uint32_t callee = profile_frame(profile, name, strlen(name), FRAME_FUNCTION);
        profile_add(profile, profile_child(profile, profile_child(profile, PROFILE_ROOT, caller), callee), 1,
                    1);
    }
    return value_profile(profile);
}

TEST(equal_shares_of_one_profile_are_rarely_called_different) {
    Random random = {1};
    g_autoptr(Scope) scope = scope_new(NULL);
    int different = 0;
    for (int trial = 0; trial < 300; trial++) {
        scope_set(scope, "p", draw_profile(&random, trial % 2 ? 2 : 100));
        g_autoptr(Value) verdict =
            expression_value("share(p, 'f') != share(p, 'g')", (Place){0}, scope, NULL);
        different += verdict->truth.verdict == VERDICT_HOLDS;
    }
    print_message("equal shares: %d of 300 called different\n", different);
    assert_in_range(different, 6, 24);
}

TEST(an_interval_covers_the_true_share) {
    Random random = {2};
    g_autoptr(Scope) scope = scope_new(NULL);
    int covered = 0;
    for (int trial = 0; trial < 500; trial++) {
        scope_set(scope, "p", draw_profile(&random, 10));
        g_autoptr(Value) verdict = expression_value("share(p, '3') == 10%", (Place){0}, scope, NULL);
        covered += verdict->truth.verdict == VERDICT_INCONCLUSIVE;
    }
    assert_near(covered / 5.0, 95, 3);
}

TEST(selection_agrees_with_sorting) {
    Random random = {1};
    for (size_t count = 1; count <= 200; count++) {
        double values[200], sorted[200];
        for (size_t i = 0; i < count; i++)
            values[i] = sorted[i] = random_below(&random, 1 + count / 2);
        statistics_sort(sorted, count);
        double fraction = random_below(&random, 11) / 10.0;
        assert_near(statistics_select(values, count, fraction), statistics_quantile(sorted, count, fraction),
                    0);
    }
}

TEST(fixed_samples_give_known_answers) {
    const double values[] = {2, 4, 4, 4, 5, 5, 7, 9};
    assert_near(statistics_mean(values, 8), 5, 0);
    assert_near(statistics_stddev(values, 8), sqrt(32.0 / 7), 1e-12);
    assert_near(statistics_quantile(values, 8, 0.9), 7.6, 1e-12);
}

TEST(rounding_does_not_add_up) {
    static double tenths[100000];
    for (size_t i = 0; i < G_N_ELEMENTS(tenths); i++)
        tenths[i] = 0.1;
    assert_near(statistics_sum(tenths, G_N_ELEMENTS(tenths)), 10000, 0);
    assert_near(statistics_stddev(tenths, 3), 0, 0);
    assert_true(isinf(statistics_sum((double[]){1, INFINITY, 1}, 3)));
}

TEST(random_numbers_have_the_right_moments) {
    Random random = {0};
    assert_near(random_uniform(&random), 0xE220A8397B1DCDAF * 0x1p-64, 1e-15);
    static double draws[20000];
    for (size_t i = 0; i < G_N_ELEMENTS(draws); i++)
        draws[i] = random_beta(&random, 0.5, 3.5);
    assert_near(statistics_mean(draws, G_N_ELEMENTS(draws)), 0.125, 0.004);
    assert_near(statistics_stddev(draws, G_N_ELEMENTS(draws)), sqrt(0.125 * 0.875 / 5), 0.004);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interval_covers_the_true_median),
        cmocka_unit_test(an_interval_covers_the_true_ratio),
        cmocka_unit_test(like_samples_are_rarely_called_different),
        cmocka_unit_test(a_true_difference_is_found),
        cmocka_unit_test(other_statistics_of_runs_are_covered),
        cmocka_unit_test(equal_shares_of_one_profile_are_rarely_called_different),
        cmocka_unit_test(an_interval_covers_the_true_share),
        cmocka_unit_test(selection_agrees_with_sorting),
        cmocka_unit_test(fixed_samples_give_known_answers),
        cmocka_unit_test(rounding_does_not_add_up),
        cmocka_unit_test(random_numbers_have_the_right_moments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
