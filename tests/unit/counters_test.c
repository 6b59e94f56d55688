#include "test.h"

#include "measure/counters.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/perf_event.h"
#include "os/process.h"

TEST(names_are_perfs) {
    uint32_t type;
    uint64_t config;
    assert_true(perf_event_find("LLC-load-misses", &type, &config, NULL));
    assert_int_equal(type, PERF_TYPE_HW_CACHE);
    assert_int_equal(config, 0x10002);
    assert_true(perf_event_find("r01c2", &type, &config, NULL));
    assert_int_equal(type, PERF_TYPE_RAW);
    assert_int_equal(config, 0x1c2);
    g_autoptr(GError) error = NULL;
    assert_false(perf_event_find("cylces", &type, &config, &error));
    assert_contains(error->message, "did you mean \"cycles\"");
}

TEST(a_shared_counter_is_scaled) {
    double coverage;
    assert_near(counter_estimate(&(CounterReading){500, 1000, 250}, 1, &coverage), 2000, 0);
    assert_near(coverage, 0.25, 0);
    assert_true(isnan(counter_estimate(&(CounterReading){0, 1000, 0}, 1, &coverage)));
}

TEST(kinds_of_core_add_up_before_scaling) {
    double coverage;
    assert_near(counter_estimate((CounterReading[]){{900, 1000, 700}, {100, 1000, 300}}, 2, &coverage), 1000,
                0);
    assert_near(coverage, 1, 0);
    assert_near(counter_estimate((CounterReading[]){{900, 1000, 1000}, {0, 1000, 0}}, 2, &coverage), 900, 0);
    assert_near(counter_estimate((CounterReading[]){{450, 1000, 350}, {50, 1000, 150}}, 2, &coverage), 1000,
                0);
    assert_near(coverage, 0.5, 0);
}

/* An Alder Lake's cycles on its two kinds of core, as `perf stat -vv` printed them for the patches that
 * brought hybrid processors to Linux 5.13. perf scales each alone, to 160,444,092 and 604,209,364. */
TEST(recorded_readings_scale_as_in_perf_and_add_up_to_the_run) {
    const CounterReading cycles[] = {{751035, 206505423, 966647}, {601381075, 206505423, 205538776}};
    double coverage;
    assert_near(counter_estimate(&cycles[0], 1, &coverage), 160444092, 1);
    assert_near(coverage, 0.0047, 0.00005);
    assert_near(counter_estimate(&cycles[1], 1, &coverage), 604209364, 1);
    assert_near(coverage, 0.9953, 0.00005);
    assert_near(counter_estimate(cycles, 2, &coverage), 751035 + 601381075, 0);
    assert_near(coverage, 1, 0);
}

static void add_device(const char *folder, const char *name, const char *file, const char *text) {
    g_autofree char *device = g_build_filename(folder, name, NULL);
    g_autofree char *path = g_build_filename(device, file, NULL);
    assert_true(folder_create(device, NULL) && file_create(path, text, strlen(text), NULL));
}

TEST(a_hybrid_processor_is_known_by_its_devices) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    add_device(folder, "software", "type", "1\n");
    add_device(folder, "cpu_core", "type", "4\n");
    add_device(folder, "cpu_core", "cpus", "0-7\n");
    g_autoptr(GArray) alike = counter_core_types(folder);
    add_device(folder, "cpu_atom", "type", "10\n");
    add_device(folder, "cpu_atom", "cpus", "8-15\n");
    g_autoptr(GArray) hybrid = counter_core_types(folder);
    tree_remove(folder, NULL);
    assert_int_equal(alike->len, 1);
    assert_int_equal(g_array_index(alike, uint32_t, 0), 0);
    assert_int_equal(hybrid->len, 2);
    assert_memory_equal(hybrid->data, ((uint32_t[]){10, 4}), 2 * sizeof(uint32_t));
}

TEST(a_ratio_needs_both_events) {
    g_autoptr(Value) counts = value_record();
    value_set(counts, "cycles", value_number(400, UNIT_NONE));
    value_set(counts, "instructions", value_number(1000, UNIT_NONE));
    value_set(counts, "cache_misses", value_number(5, UNIT_NONE));
    value_set(counts, "branches", value_number(50, UNIT_NONE));
    value_set(counts, "branch_misses", value_unavailable_in(UNIT_NONE, CAUSE_UNMEASURED, "no counter"));
    counter_add_ratios(counts);
    assert_near(value_get_number(counts, "ipc"), 2.5, 0);
    assert_null(value_get(counts, "cache_miss_rate"));
    assert_string_equal(value_get(counts, "branch_miss_rate")->unavailable.reason, "no counter");
}

/* The shell's children take most of the faults, and no run may inherit another's. */
TEST(each_run_counts_the_faults_that_the_kernel_does) {
    g_autoptr(Counters) counters = counters_new((const char *[]){"page-faults", NULL}, NULL);
    const char *argv[] = {"bash", "-c", "for i in 1 2 3 4 5 6 7 8; do env true; done", NULL};
    g_autoptr(Process) process = process_new(&(Command){.argv = argv}, NULL);
    for (int run = 0; run < 5; run++) {
        Exit exit;
        counters_attach(counters, process_launcher(process));
        process_start(process);
        assert_true(process_wait(process, clock_after_ns(60), &exit, NULL));
        g_autoptr(Value) counts = counters_take(counters);
        if (value_get(counts, "page_faults")->type == VALUE_UNAVAILABLE) {
            print_message("%s\n", value_get(counts, "page_faults")->unavailable.reason);
            skip();
        }
        /* Faults that the kernel takes on a process's behalf are left out. */
        assert_near(value_get_number(counts, "page_faults") / (double)exit.usage.ru_minflt, 0.85, 0.16);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_perfs),
        cmocka_unit_test(a_shared_counter_is_scaled),
        cmocka_unit_test(kinds_of_core_add_up_before_scaling),
        cmocka_unit_test(recorded_readings_scale_as_in_perf_and_add_up_to_the_run),
        cmocka_unit_test(a_hybrid_processor_is_known_by_its_devices),
        cmocka_unit_test(a_ratio_needs_both_events),
        cmocka_unit_test(each_run_counts_the_faults_that_the_kernel_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
