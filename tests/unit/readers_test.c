/* The readers of tools, on what those tools wrote (tests/formats/). Run from the project's root. */
#include "test.h"

#include "readers/reader.h"
#include "reading.h"

static const char *label_at(const Value *table, size_t row) {
    return column_text(table_find(table->table, TABLE_LABEL, NULL), row);
}

TEST(time_is_found_below_other_output) {
    g_autoptr(Value) used = read_file("time.txt", "time");
    assert_near(value_get_number(used, "wall"), 0.1, 0.05);
    assert_near(value_get_number(used, "status"), 3, 0);
    assert_true(value_get_number(used, "max_rss") > 1e6);
    assert_refused("\tCommand being timed: \"x\"\n\tUser time (seconds): 1.00\n", NULL, "no whole report");
}

TEST(gprof_gives_a_row_a_function) {
    g_autoptr(Value) flat = read_file("gprof.txt", "gprof");
    assert_string_equal(label_at(flat, 0), "heavy");
    assert_near(number_at(flat, "calls", 0), 10, 0);
    assert_near(number_at(flat, "share", 0), 0.75, 0.15);
    assert_near(number_at(flat, "self_per_call", 0) * 10, number_at(flat, "self", 0), 0.01);
}

TEST(cachegrinds_file_adds_up_to_its_summary) {
    g_autoptr(Value) functions = read_file("cachegrind.out", "cachegrind");
    g_autoptr(Value) summary = read_file("cachegrind.txt", "cachegrind");
    assert_string_equal(label_at(functions, 0), "heavy");
    assert_near(number_at(functions, "writes", 0), 30000, 0);
    assert_near(number_at(functions, "branches", 1), 10000, 0);
    const Value *total = value_get(functions, "total");
    assert_int_equal(value_field_count(total), value_field_count(summary));
    /* Where there were no indirect branches, valgrind's summary says 1 and its file 0. */
    static const char *const same[] = {
        "instructions",         "reads",        "writes", "d1_misses", "d1_miss_rate", "ll_misses",
        "conditional_branches", "branch_misses"};
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++)
        assert_near(value_get_number(total, same[i]), value_get_number(summary, same[i]), 0);
    assert_refused("desc: I1 cache: 1\nevents: Ir\nfn=f\n1 2\n", NULL, "cut short");
}

TEST(callgrind_keeps_the_cost_of_calls_out_of_self) {
    g_autoptr(Value) functions = read_file("callgrind.out", "callgrind");
    assert_string_equal(label_at(functions, 2), "main");
    assert_near(number_at(functions, "calls", 0), 10, 0);
    assert_near(number_at(functions, "share", 0), 0.75, 0.001);
    double sum = 0;
    for (size_t row = 0; row < 3; row++)
        sum += number_at(functions, "instructions", row);
    assert_near(number_at(functions, "inclusive", 2), sum, 0);
}

TEST(perf_stat_leaves_unsupported_events_unavailable) {
    static const char *const files[] = {"perf-stat.txt", "perf-stat.csv"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(Value) counts = read_file(files[i], "perf-stat");
        assert_near(value_get_number(counts, "task_clock"), 0.00055, 0.0005);
        assert_true(value_get_number(counts, "page_faults") > 0);
        assert_int_equal(value_get(counts, "ipc")->type, VALUE_UNAVAILABLE);
        assert_contains(value_get(counts, "ipc")->unavailable.reason, "cannot count instructions");
    }
}

TEST(perf_stat_weighs_kinds_of_core_in_any_locale) {
    g_autoptr(Value) counts = read_text(" Performance counter stats for 'x':\n\n"
                                        "  1.500,25 msec task-clock:u   #  1,0 CPUs utilized\n"
                                        "  4.000  cpu_core/cycles/u  #  2 GHz  (75,00%)\n"
                                        "  2.000  cpu_atom/cycles/u   (25,00%)\n"
                                        "  7\u202F000  instructions\n\n"
                                        "  1,502 seconds time elapsed\n",
                                        NULL);
    assert_near(value_get_number(counts, "task_clock"), 1.50025, 1e-12);
    assert_near(value_get_number(counts, "cycles"), 3500, 0);
    assert_near(value_get_number(counts, "ipc"), 2, 0);
    assert_near(value_get_number(counts, "wall"), 1.502, 1e-12);
}

TEST(hyperfine_keeps_its_raw_runs) {
    g_autoptr(Value) table = read_file("hyperfine.json", "hyperfine");
    assert_string_equal(label_at(table, 1), "echo 2");
    assert_near(number_at(table, "n", 1), 2, 0);
    g_autoptr(Value) wall = column_get(table_find(table->table, "wall", NULL), 0);
    assert_int_equal(wall->quantity.runs->len, 5);
    assert_near(wall->quantity.number, 0.003110953, 1e-9);
}

TEST(a_report_on_standard_error_is_found) {
    g_autoptr(GString) out = g_string_new("done\n");
    g_autoptr(GString) err = g_string_new("==1== I   refs:      1,234\n");
    g_autoptr(Value) counts = reader_read_output(reader_find("cachegrind", NULL), out, err, NULL, NULL, NULL);
    assert_near(value_get_number(counts, "instructions"), 1234, 0);
}

TEST(perf_stats_clock_is_a_time_without_its_unit) {
    static const char *const counts[] = {"1,500,250,000 task-clock", "1500.250000 task-clock (msec)"};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autofree char *text = g_strdup_printf(" Performance counter stats for 'x':\n\n  %s\n", counts[i]);
        g_autoptr(Value) report = read_text(text, NULL);
        assert_near(value_get_number(report, "task_clock"), 1.50025, 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_is_found_below_other_output),
        cmocka_unit_test(gprof_gives_a_row_a_function),
        cmocka_unit_test(cachegrinds_file_adds_up_to_its_summary),
        cmocka_unit_test(callgrind_keeps_the_cost_of_calls_out_of_self),
        cmocka_unit_test(perf_stat_leaves_unsupported_events_unavailable),
        cmocka_unit_test(perf_stat_weighs_kinds_of_core_in_any_locale),
        cmocka_unit_test(hyperfine_keeps_its_raw_runs),
        cmocka_unit_test(a_report_on_standard_error_is_found),
        cmocka_unit_test(perf_stats_clock_is_a_time_without_its_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
