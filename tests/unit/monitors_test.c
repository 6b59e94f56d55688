/* The readers of vmstat, the sysstat tools and tracers' histograms (tests/formats/). Run from the project's
 * root. */
#include "test.h"

#include "reading.h"

#include <math.h>

enum { MARCH_11_2022 = 1646956800, NOVEMBER_3_2022 = 1667433600, HOUR_S = 3600 };

static const char *text_at(const Value *table, const char *column, size_t row) {
    return column_text(table_find(table->table, column, NULL), row);
}

TEST(vmstats_first_line_is_no_sample) {
    g_autoptr(Value) real = read_file("vmstat.txt", "vmstat");
    assert_int_equal(table_rows(real->table), 2);
    assert_int_equal(table_column(real->table, 0)->type, COLUMN_INSTANTS);
    g_autoptr(Value) made = read_text(" r  b swpd free bi us  CET\n1 0 0 8 1 99 2022-03-11 01:00:00\n"
                                      "2 0 0 4 3 50 2022-03-11 01:00:01\n",
                                      NULL);
    assert_near(number_at(made, "time", 0), MARCH_11_2022 + 1, 0);
    assert_near(number_at(made, "free", 0), 4096, 0);
    assert_near(number_at(made, "read", 0), 3072, 0);
    assert_near(value_get_number(value_get(made, "since_boot"), "user"), 0.99, 1e-12);
}

TEST(mpstat_has_a_row_a_processor_and_no_averages) {
    g_autoptr(Value) value = read_file("mpstat.txt", "mpstat");
    assert_int_equal(table_rows(value->table), 6);
    assert_string_equal(text_at(value, "processor", 0), "all");
    assert_string_equal(text_at(value, "processor", 2), "1");
}

TEST(iostats_first_report_is_set_apart_unless_it_was_omitted) {
    g_autoptr(Value) usual = read_file("iostat.txt", "iostat");
    assert_int_equal(table_rows(usual->table), 2);
    assert_int_equal(table_rows(value_get(usual, "since_boot")->table), 1);
    assert_int_equal(table_rows(value_get(usual, "machine")->table), 2);
    g_autoptr(Value) omitted = read_file("iostat-human.txt", "iostat");
    assert_int_equal(table_rows(omitted->table), 2);
    assert_null(value_get(omitted, "since_boot"));
    g_autoptr(Value) human = read_text("  r/s rkB/s r_await Device\n 2,50 1,5M 0,25 sda\n", NULL);
    assert_near(number_at(human, "read", 0), 1.5 * 1024 * 1024, 0);
    assert_near(number_at(human, "r_await", 0), 0.00025, 1e-12);
}

TEST(pidstats_paragraphs_join_and_keep_whole_commands) {
    g_autoptr(Value) value = read_file("pidstat.txt", "pidstat");
    assert_int_equal(table_rows(value->table), 2);
    assert_string_equal(text_at(value, "command", 1), "pidstat -urd -l -p SELF 1 2");
    assert_true(number_at(value, "rss", 1) > 1e5 && number_at(value, "cpu", 1) >= 0);
    g_autoptr(Value) hidden =
        read_text("# Time UID PID kB_rd/s Command\n1646956800 0 \033[32m1\033[0m -1.00 init\n", NULL);
    assert_near(number_at(hidden, "time", 0), MARCH_11_2022, 0);
    assert_true(isnan(number_at(hidden, "read", 0)));
}

TEST(sar_has_a_table_for_each_kind_of_thing) {
    g_autoptr(Value) value = read_file("sar.txt", "sar");
    assert_int_equal(table_rows(value->table), 2);
    assert_true(number_at(value_get(value, "machine"), "free", 1) > 1e6);
    assert_true(number_at(value_get(value, "machine"), "tasks", 1) > 1);
    assert_string_equal(text_at(value_get(value, "interfaces"), "interface", 0), "lo");
}

TEST(dates_and_decimals_are_read_in_each_locales_spelling) {
    static const struct {
        const char *date, *before, *after, *idle, *option;
        double day_s;
    } cases[] = {{"03/11/22", "23:59:59", "00:00:01", "12.50", NULL, MARCH_11_2022},
                 {"03/11/2022", "11:59:59 PM", "12:00:01 AM", "12.50", NULL, MARCH_11_2022},
                 {"11/03/2022", "23:59:59", "00:00:01", "12,50", NULL, MARCH_11_2022},
                 {"11.03.2022", "23.59.59", "00.00.01", "12,50", NULL, MARCH_11_2022},
                 {"2022-03-11", "23:59:59", "00:00:01", "12.50", NULL, MARCH_11_2022},
                 {"03/11/22", "23:59:59", "00:00:01", "12.50", "dates=dmy", NOVEMBER_3_2022}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf(
            "Linux 6.1 (h) \t%s \t_x86_64_\t(1 CPU)\n\n%s CPU %%idle\n%s all %s\nMoyenne : all 1\n",
            cases[i].date, cases[i].before, cases[i].after, cases[i].idle);
        g_autoptr(Value) value = read_text(text, cases[i].option);
        assert_int_equal(table_rows(value->table), 1);
        assert_near(number_at(value, "time", 0), cases[i].day_s + 24 * HOUR_S + 1, 0);
        assert_near(number_at(value, "idle", 0), 0.125, 0);
    }
}

TEST(bpftraces_maps_keep_their_own_bins_and_units) {
    g_autoptr(Value) value =
        read_text("Attaching 2 probes...\n\n@usecs[cat]:\n[0]   1 |@ |\n[2, 4)   5 |@@|\n"
                  "[512, 1K)  2 |@ |\n\n@depth: \n(..., 0) 1 |@|\n[10, ...) 3 |@|\n",
                  NULL);
    assert_string_equal(text_at(value, "map", 0), "@usecs[cat]");
    assert_near(number_at(value, "high", 0), 1e-6, 1e-15);
    assert_near(number_at(value, "high", 2), 1024e-6, 1e-15);
    assert_near(number_at(value, "count", 1), 5, 0);
    assert_near(number_at(value, "low", 4), 10, 0);
    assert_near(number_at(value, "histogram", 4), 2, 0);
    assert_true(isinf(number_at(value, "high", 4)));
}

TEST(bccs_bins_include_their_upper_bound) {
    g_autoptr(Value) value =
        read_text("disk = sda\n     msecs     : count     distribution\n"
                  "   4 -> 7    : 9   |**|\n\n  runqlen : count distribution\n   3 : 2 |*|\n",
                  NULL);
    assert_string_equal(text_at(value, "map", 0), "disk = sda");
    assert_near(number_at(value, "high", 0), 0.008, 1e-15);
    assert_near(number_at(value, "high", 1), 4, 0);
}

TEST(an_offset_in_the_file_outranks_the_option_zone) {
    g_autoptr(Value) named =
        read_text(" r  b swpd free UTC\n1 0 0 8 2022-03-11 00:00:00\n", "zone=Asia/Tokyo");
    assert_near(number_at(named, "time", 0), MARCH_11_2022, 0);
    g_autoptr(Value) numbered = read_text(" r  b swpd free +03\n1 0 0 8 2022-03-11 03:00:00\n", NULL);
    assert_near(number_at(numbered, "time", 0), MARCH_11_2022, 0);
}

TEST(an_hour_that_comes_twice_loses_no_sample) {
    g_autoptr(Value) value = read_text("Linux 6.1 (h) 2022-10-30 _x86_64_ (2 CPU)\n\n02:20:00 CPU %user\n"
                                       "02:30:00 all 1.00\n02:00:00 all 2.00\n02:30:00 all 3.00\n",
                                       NULL);
    assert_int_equal(table_rows(value->table), 3);
    assert_near(number_at(value, "user", 0), 0.01, 1e-12);
}

TEST(bpftraces_own_bins_have_open_ends_and_multiples) {
    g_autoptr(Value) value = read_file("bpftrace-hist.txt", "histogram");
    assert_int_equal(table_rows(value->table), 6);
    assert_true(number_at(value, "low", 0) == -INFINITY);
    assert_near(number_at(value, "high", 5), 4096, 0);
    assert_near(number_at(value, "count", 5), 10, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vmstats_first_line_is_no_sample),
        cmocka_unit_test(mpstat_has_a_row_a_processor_and_no_averages),
        cmocka_unit_test(iostats_first_report_is_set_apart_unless_it_was_omitted),
        cmocka_unit_test(pidstats_paragraphs_join_and_keep_whole_commands),
        cmocka_unit_test(sar_has_a_table_for_each_kind_of_thing),
        cmocka_unit_test(dates_and_decimals_are_read_in_each_locales_spelling),
        cmocka_unit_test(bpftraces_maps_keep_their_own_bins_and_units),
        cmocka_unit_test(bccs_bins_include_their_upper_bound),
        cmocka_unit_test(an_offset_in_the_file_outranks_the_option_zone),
        cmocka_unit_test(an_hour_that_comes_twice_loses_no_sample),
        cmocka_unit_test(bpftraces_own_bins_have_open_ends_and_multiples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
