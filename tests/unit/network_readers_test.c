/* The readers of strace, ltrace, wrk and iperf3 (tests/formats/). Run from the project's root. */
#include "test.h"

#include "reading.h"

#define assert_field(record, name, expected) assert_near(value_get_number(record, name), expected, 1e-9)

static bool is_unavailable(const Value *record, const char *name) {
    return value_get(record, name)->type == VALUE_UNAVAILABLE;
}

TEST(strace_adds_up_to_its_own_total) {
    g_autoptr(Value) calls = read_file("strace.txt", "strace");
    assert_string_equal(column_text(table_find(calls->table, TABLE_LABEL, NULL), 0), "openat");
    assert_near(number_at(calls, "errors", 0), 17, 0);
    assert_near(number_at(calls, "share", 0), 0.2901, 1e-4);
    assert_near(number_at(calls, "errors", 1), 0, 0);
    assert_field(value_get(calls, "total"), "calls", 124);
    assert_field(value_get(calls, "total"), "errors", 18);
    assert_field(value_get(calls, "total"), "spent", 131e-6);
}

TEST(straces_columns_may_be_chosen) {
    g_autoptr(Value) calls = read_file("strace-columns.txt", "strace");
    assert_field(value_get(calls, "total"), "calls", 29);
    assert_field(value_get(calls, "total"), "errors", 1);
    assert_null(table_find(calls->table, "spent", NULL));
}

#define SUMMARY_START                                                                                        \
    "% time seconds usecs/call calls errors syscall\r\n------ ---\r\n100,00 1,500000 7 12345678901 read\r\n"
#define SUMMARY SUMMARY_START "------ ---\r\n100,00 1,500000 12345678901 total\r\n"

TEST(several_summaries_are_added_and_a_partial_one_is_refused) {
    g_autoptr(Value) calls = read_text(SUMMARY "System call usage summary for 32 bit mode:\n" SUMMARY, NULL);
    assert_int_equal(table_rows(calls->table), 1);
    assert_near(number_at(calls, "calls", 0), 24691357802, 0);
    assert_near(number_at(calls, "spent", 0), 3, 0);
    assert_refused(SUMMARY_START, NULL, "cut short");
}

TEST(ltrace_has_no_errors) {
    g_autoptr(Value) calls = read_file("ltrace.txt", "ltrace");
    assert_field(value_get(calls, "total"), "calls", 419);
    assert_field(value_get(calls, "total"), "spent", 0.052797);
    assert_null(table_find(calls->table, "errors", NULL));
}

TEST(wrk_gives_base_units) {
    g_autoptr(Value) load = read_file("wrk.txt", "wrk");
    assert_field(load, "rate", 35810.06);
    assert_field(load, "requests", 35908);
    assert_field(load, "connections", 2);
    assert_field(load, "mean", 180.48e-6);
    assert_field(load, "p99", 3.71e-3);
    assert_field(load, "read", 5.10 * 1024 * 1024);
    assert_field(load, "errors", 0);
    assert_true(is_unavailable(load, "p999"));
}

#define WRK_START "Running 2m test @ http://127.0.0.1/\n  1 threads and 2 connections\n"

TEST(wrks_failures_are_not_passed_over) {
    g_autoptr(Value) missing = read_file("wrk-errors.txt", "wrk");
    assert_field(missing, "errors", 18038);
    assert_non_null(value_get_text(missing, "caution"));
    g_autoptr(Value) silent = read_text(WRK_START "Latency 0.00us 0.00us 0.00us -nan%\n50% 0.00us\n"
                                                  "0 requests in 2.00m, 0.00B read\n"
                                                  "Socket errors: connect 1, read 2, write 4, timeout 8\n"
                                                  "Requests/sec: 0.00\n",
                                        NULL);
    assert_field(silent, "errors", 15);
    assert_field(silent, "duration", 120);
    assert_true(is_unavailable(silent, "mean") && is_unavailable(silent, "p50"));
    assert_refused(WRK_START, NULL, "no whole report");
    assert_refused(WRK_START WRK_START, NULL, "a second report");
}

TEST(wrk2_gives_its_corrected_spectrum) {
    g_autoptr(Value) load = read_text(WRK_START "Latency 3.00ms 1.00ms 1.50s 90.00%\n"
                                                "Latency Distribution (HdrHistogram - Recorded Latency)\n"
                                                " 50.000% 2.00ms\n 99.900% 1.20s \n"
                                                "Value Percentile TotalCount 1/(1-Percentile)\n\n"
                                                "2.000 0.500000 600 2.00\n1500.000 1.000000 1200 inf\n"
                                                "Latency Distribution (HdrHistogram - Uncorrected Latency (\n"
                                                " 50.000% 1.00ms\n1.000 0.500000 600 2.00\n"
                                                "1200 requests in 2.00m, 1.00KB read\nRequests/sec: 10.00\n",
                                      NULL);
    assert_field(load, "p50", 2e-3);
    assert_field(load, "p999", 1.2);
    const Value *spectrum = value_get(load, "spectrum");
    assert_int_equal(table_rows(spectrum->table), 2);
    assert_near(number_at(spectrum, "latency", 1), 1.5, 0);
}

TEST(iperf3_joins_parallel_streams) {
    g_autoptr(Value) test = read_file("iperf3-parallel.json", "iperf3");
    assert_near(value_get_number(test, "throughput"), 20185088 / 1.000721, 1);
    assert_field(test, "streams", 2);
    assert_field(test, "retransmits", 0);
    assert_field(test, "rtt", (185e-6 + 74e-6) / 2);
    assert_field(test, "min_rtt", 62e-6);
    assert_string_equal(value_get_text(test, "congestion"), "cubic");
    assert_near(number_at(value_get(test, "timeline"), "cwnd", 0), 2 * 720313, 0);
    assert_near(number_at(value_get(test, "timeline"), "rtt", 0), (268e-6 + 87e-6) / 2, 1e-12);
}

TEST(a_receiving_client_does_not_know_the_round_trip) {
    g_autoptr(Value) test = read_file("iperf3-reverse.json", "iperf3");
    assert_near(value_get_number(test, "throughput"), 10092544 / 1.00008, 1);
    assert_true(is_unavailable(test, "rtt") && is_unavailable(test, "max_cwnd"));
}

#define IPERF3_START "{\"start\": {\"connected\": [], \"version\": \"iperf 3.0\""

TEST(udps_throughput_is_what_arrived) {
    g_autoptr(Value) test = read_file("iperf3-udp.json", "iperf3");
    assert_field(test, "packets", 305);
    assert_field(test, "loss", 0);
    assert_field(test, "jitter", 1.5947e-6);
    g_autoptr(Value) old = read_text(
        IPERF3_START "}, \"end\": {\"sum\": {\"bits_per_second\": 800, \"lost_percent\": 25}}}", NULL);
    assert_field(old, "send_rate", 100);
    assert_field(old, "throughput", 75);
}

TEST(iperf3s_error_is_passed_on) {
    g_autofree char *refused = NULL;
    assert_true(g_file_get_contents("tests/formats/iperf3-refused.json", &refused, NULL, NULL));
    assert_refused(refused, NULL, "iperf3 failed: unable to connect to server: Connection refused");
    assert_refused(IPERF3_START "}, \"end\": {}}", NULL, "no totals");
    assert_refused(IPERF3_START ", \"accepted_connection\": {}}}", NULL, "use the client's");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strace_adds_up_to_its_own_total),
        cmocka_unit_test(straces_columns_may_be_chosen),
        cmocka_unit_test(several_summaries_are_added_and_a_partial_one_is_refused),
        cmocka_unit_test(ltrace_has_no_errors),
        cmocka_unit_test(wrk_gives_base_units),
        cmocka_unit_test(wrks_failures_are_not_passed_over),
        cmocka_unit_test(wrk2_gives_its_corrected_spectrum),
        cmocka_unit_test(iperf3_joins_parallel_streams),
        cmocka_unit_test(a_receiving_client_does_not_know_the_round_trip),
        cmocka_unit_test(udps_throughput_is_what_arrived),
        cmocka_unit_test(iperf3s_error_is_passed_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
