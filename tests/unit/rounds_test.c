/* Rounds and cautions, with a fake executor and seeded times. */
#include "test.h"

#include "base/error.h"
#include "measure/cautions.h"
#include "measure/contention.h"
#include "measure/metrics.h"
#include "measure/readings.h"
#include "measure/rounds.h"
#include "model/random.h"
#include "os/clock.h"
#include "os/shell.h"

#include <unistd.h>

typedef struct {
    GString *order; /* a letter a run, and a capital if it counts */
    size_t fails_at;
} Fake;

static bool pretend(size_t trial, bool counts, void *data, GError **error) {
    Fake *fake = data;
    g_string_append_c(fake->order, (char)((counts ? 'A' : 'a') + trial));
    return fake->order->len != fake->fails_at || fail(error, "broke");
}

static void ignore(G_GNUC_UNUSED double fraction_done) {
}

TEST(each_round_takes_every_trial_once_in_a_new_order) {
    g_autoptr(GString) order = g_string_new(NULL);
    assert_true(rounds_run(&(Rounds){3, 2, 600, pretend, &(Fake){.order = order}, ignore}, NULL));
    assert_int_equal(order->len, 3 * 602);
    assert_int_equal(strspn(order->str, "abc"), 6);
    size_t led_by_a = 0;
    for (const char *round = order->str + 6; *round; round += 3) {
        assert_true(memchr(round, 'A', 3) && memchr(round, 'B', 3) && memchr(round, 'C', 3));
        led_by_a += *round == 'A';
    }
    assert_in_range(led_by_a, 120, 280);
}

TEST(a_failure_stops_the_rounds) {
    g_autoptr(GString) order = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    assert_false(rounds_run(&(Rounds){2, 0, 10, pretend, &(Fake){order, 5}, ignore}, &error));
    assert_int_equal(order->len, 5);
    assert_string_equal(error->message, "broke");
}

TEST(the_budget_gives_enough_runs_for_an_interval_and_has_an_end) {
    g_autoptr(GString) order = g_string_new(NULL);
    assert_true(rounds_run(&(Rounds){1, 0, 0, pretend, &(Fake){.order = order}, ignore}, NULL));
    assert_in_range(order->len, 5, 1000);
}

typedef double (*Shape)(size_t run, size_t count);

static double steady(G_GNUC_UNUSED size_t run, G_GNUC_UNUSED size_t count) {
    return 1;
}

static double slowing(size_t run, size_t count) {
    return 1 + 0.6 * (double)run / (double)count;
}

static double split(size_t run, G_GNUC_UNUSED size_t count) {
    return run % 2 ? 1 : 1.6;
}

static double spiky(size_t run, G_GNUC_UNUSED size_t count) {
    return run % 8 == 3 ? 4 : 1;
}

/* How many of 200 samples earn CAUTION. Noise is skewed, as it is in real times. */
static size_t earning(Caution caution, Shape shape, size_t count, double noise) {
    Random random = {count};
    g_autofree double *runs = g_new(double, count);
    size_t earned = 0;
    for (size_t sample = 0; sample < 200; sample++) {
        for (size_t run = 0; run < count; run++)
            runs[run] = shape(run, count) * (1 - noise * log(1 - random_uniform(&random)));
        earned += caution_for(runs, count) == caution;
    }
    return earned;
}

TEST(ordinary_noise_earns_no_caution) {
    static const size_t counts[] = {5, 10, 20, 50, 1000};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        assert_int_equal(earning(CAUTION_NONE, steady, counts[i], 0.02), 200);
        assert_in_range(earning(CAUTION_NONE, steady, counts[i], 0.15), 194, 200);
    }
}

TEST(each_fault_earns_its_own_caution) {
    assert_in_range(earning(CAUTION_DRIFT, slowing, 40, 0.02), 195, 200);
    assert_in_range(earning(CAUTION_TWO_MODES, split, 40, 0.02), 195, 200);
    assert_in_range(earning(CAUTION_OUTLIERS, spiky, 40, 0.02), 195, 200);
}

TEST(metrics_are_whole_lines_in_base_units) {
    g_autoptr(GString) output =
        g_string_new("metric: step = 12.5 ns\r\nno metric: x = 1\nmetric:rate=2e3/s\nmetric: hits = 85%");
    g_autoptr(Value) record = value_record();
    assert_true(metrics_read(output, record, NULL));
    assert_int_equal(value_field_count(record), 3);
    assert_near(value_get_number(record, "step"), 12.5e-9, 1e-18);
    assert_near(value_get_number(record, "rate"), 2000, 0);
    assert_near(value_get_number(record, "hits"), 0.85, 1e-12);
}

TEST(a_malformed_metric_is_refused) {
    static const char *const lines[] = {"metric: x", "metric: x = nan", "metric: x = 3 KB", "metric: a b = 1",
                                        "metric: x = 1\nmetric: x = 2"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(GString) output = g_string_new(lines[i]);
        g_autoptr(Value) record = value_record();
        assert_false(metrics_read(output, record, NULL));
    }
}

TEST(runs_cannot_give_new_names_without_end) {
    g_autoptr(Readings) readings = readings_new();
    size_t runs = 0;
    for (bool taken = true; taken && runs < 3000; runs += taken) {
        g_autofree char *name = g_strdup_printf("m%zu", runs);
        g_autoptr(Value) record = value_record();
        value_set(record, name, value_number(1, UNIT_NONE));
        taken = readings_add_record(readings, record, NULL);
    }
    assert_int_equal(runs, 2000);
}

/* The shell is still there, and holds the time of the child that it reaped. */
TEST(what_a_running_subject_has_reaped_is_not_other_work) {
    g_autoptr(Shell) shell = shell_new("/", (const char **)environ);
    Contention before = contention_now();
    const char *burn = "(until read -ra stat </proc/self/stat; ((stat[13] + stat[14] >= 10)); do :; done)";
    assert_true(shell_run(shell, burn, clock_after_ns(60), &(ScriptEnd){0}, NULL));
    assert_true(contention_now().own_s - before.own_s > 0.07);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_round_takes_every_trial_once_in_a_new_order),
        cmocka_unit_test(a_failure_stops_the_rounds),
        cmocka_unit_test(the_budget_gives_enough_runs_for_an_interval_and_has_an_end),
        cmocka_unit_test(ordinary_noise_earns_no_caution),
        cmocka_unit_test(each_fault_earns_its_own_caution),
        cmocka_unit_test(metrics_are_whole_lines_in_base_units),
        cmocka_unit_test(a_malformed_metric_is_refused),
        cmocka_unit_test(runs_cannot_give_new_names_without_end),
        cmocka_unit_test(what_a_running_subject_has_reaped_is_not_other_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
