#include "test.h"

#include "calc/scaling_fit.h"
#include "model/quantity.h"

enum { POINTS = 7, TRIALS = 500, RUNS = 10 };

static const double n[POINTS] = {1, 2, 4, 8, 16, 32, 64};
static const Usl truth = {0.05, 0.001, 200};

static Usl fit_to(Usl law, bool with_beta) {
    double throughput[POINTS];
    for (size_t i = 0; i < POINTS; i++)
        throughput[i] = usl_throughput(law, n[i]);
    return usl_fit(&(UslData){n, throughput, POINTS, with_beta}, NULL);
}

TEST(known_parameters_are_recovered) {
    Random random = {1};
    for (int trial = 0; trial < 500; trial++) {
        Usl law = {pow(random_uniform(&random), 3), trial % 3 ? 0.1 * pow(random_uniform(&random), 4) : 0,
                   exp(8 * random_normal(&random))};
        Usl found = fit_to(law, true);
        assert_near(found.alpha, law.alpha, 1e-6);
        assert_near(found.beta, law.beta, 1e-7);
        assert_near(found.gamma / law.gamma, 1, 1e-6);
    }
}

TEST(parameters_stay_within_their_bounds) {
    assert_true(fit_to((Usl){-0.005, 0, 1}, true).alpha == 0);
    assert_true(fit_to((Usl){0.1, -0.0002, 1}, true).beta == 0);
    assert_true(fit_to((Usl){3, 0, 1}, false).alpha == 1);
}

TEST(a_fit_from_nearby_finds_the_same_law) {
    Random random = {3};
    for (int trial = 0; trial < 400; trial++) {
        Usl law = {trial % 3 / 2.0, trial % 2 ? 0.001 : 0, 200};
        double throughput[POINTS];
        for (size_t i = 0; i < POINTS; i++)
            throughput[i] = usl_throughput(law, n[i]) * exp(0.01 * random_normal(&random));
        UslData data = {n, throughput, POINTS, .with_beta = trial % 4 > 0};
        assert_near(usl_squared_error(&data, usl_fit(&data, &law)) /
                        usl_squared_error(&data, usl_fit(&data, NULL)),
                    1, 1e-4);
    }
}

static Value *measured_point(double throughput, Random *random) {
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(double));
    for (int run = 0; run < RUNS; run++)
        g_array_append_vals(runs, &(double){throughput * exp(0.03 * random_normal(random))}, 1);
    return quantity_measured(runs, UNIT_NONE, random_below(random, SIZE_MAX), NULL);
}

static Value *imported_point(double throughput, Random *random) {
    return value_number(throughput + 20 * random_normal(random), UNIT_NONE);
}

static double alpha_of(Usl law) {
    return law.alpha;
}

static void assert_covered(Usl law, Value *(*draw)(double, Random *), double (*property)(Usl)) {
    Random random = {7};
    int covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autoptr(Column) points = column_new(COLUMN_CELLS, UNIT_NONE);
        for (size_t i = 0; i < POINTS; i++)
            column_add(points, draw(usl_throughput(law, n[i]), &random));
        g_autofree ScalingFit *fit = scaling_fit(n, points, POINTS, law.beta > 0);
        g_autoptr(Value) value = scaling_fit_value(fit, property, UNIT_NONE);
        double low, high;
        assert_true(quantity_interval(&value->quantity, &low, &high));
        covered += low <= property(law) && property(law) <= high;
    }
    print_message("covered %d of %d\n", covered, TRIALS);
    assert_near(100.0 * covered / TRIALS, 95, 3);
}

TEST(intervals_cover_the_true_parameters) {
    assert_covered(truth, measured_point, usl_peak_n);
    assert_covered(truth, imported_point, alpha_of);
    assert_covered((Usl){0.1, 0, 200}, measured_point, alpha_of);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_parameters_are_recovered),
        cmocka_unit_test(parameters_stay_within_their_bounds),
        cmocka_unit_test(a_fit_from_nearby_finds_the_same_law),
        cmocka_unit_test(intervals_cover_the_true_parameters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
