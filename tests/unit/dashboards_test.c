/* The readers of Prometheus's replies and Grafana's CSV. */
#include "test.h"

#include "reading.h"

#include <math.h>

#define REPLY(type, series)                                                                                  \
    "{\"status\":\"success\",\"data\":{\"resultType\":\"" type "\",\"result\":[" series "]}}"

TEST(a_matrix_has_labels_units_and_gaps) {
    g_autoptr(Value) value = read_text(
        REPLY(
            "matrix",
            "{\"metric\":{\"__name__\":\"wait_seconds\",\"code\":\"200\"},\"values\":[[1700000000,\"1.234\"],"
            "[1700000015,\"NaN\"],[1700000060,\"2\"]]},"
            "{\"metric\":{\"__name__\":\"wait_seconds\",\"time\":\"x\"},\"values\":[[1700000000.5,\"+Inf\"]]"
            "}"),
        NULL);
    assert_int_equal(table_rows(value->table), 5);
    assert_near(number_at(value, "value", 0), 1.234, 0);
    assert_int_equal(table_find(value->table, "value", NULL)->unit.time, 1);
    assert_true(isnan(number_at(value, "value", 1)) && isnan(number_at(value, "value", 2)));
    assert_near(number_at(value, "time", 2), 1700000030, 0);
    assert_near(number_at(value, "time", 4), 1700000000.5, 0);
    assert_true(isinf(number_at(value, "value", 4)));
    assert_string_equal(column_text(table_find(value->table, "code", NULL), 3), "200");
    assert_string_equal(column_text(table_find(value->table, "time_label", NULL), 4), "x");
}

TEST(a_vector_takes_a_declared_unit) {
    g_autoptr(Value) value = read_text(
        REPLY("vector", "{\"metric\":{\"le\":\"0.5\"},\"value\":[1700000000,\"250\"]}"), "columns.value=ms");
    assert_near(number_at(value, "value", 0), 0.25, 0);
    assert_near(number_at(value, "le", 0), 0.5, 0);
}

TEST(a_reply_without_data_says_why) {
    assert_refused("{\"status\":\"error\",\"errorType\":\"bad_data\",\"error\":\"unclosed brace\"}", NULL,
                   "unclosed brace");
    assert_refused(REPLY("matrix", ""), NULL, "no series");
    assert_refused(REPLY("matrix", "{\"metric\":{},\"histograms\":[]}"), NULL, "native histogram");
}

TEST(grafanas_formatted_cells_keep_their_units) {
    g_autoptr(Value) value = read_text("\"Time\",\"p99\",\"rate\",\"jobs\",\"net\",\"heap\"\n"
                                       "2023-11-14 22:13:20,850 µs,950 req/s,12,80 Mb/s,512 B\n"
                                       "2023-11-14 22:13:35,1.20 s,1.25K req/s,3 Mil,undefined,2 KiB\n",
                                       NULL);
    assert_near(number_at(value, "time", 0), 1700000000, 0);
    assert_near(number_at(value, "p99", 0), 850e-6, 1e-12);
    assert_near(number_at(value, "rate", 1), 1250, 0);
    assert_near(number_at(value, "jobs", 1), 3e6, 0);
    assert_near(number_at(value, "net", 0), 1e7, 0);
    assert_true(isnan(number_at(value, "net", 1)));
    assert_near(number_at(value, "heap", 0), 512, 0);
}

TEST(grafanas_raw_times_are_milliseconds) {
    g_autoptr(Value) joined = read_text("sep=,\n\"Time\",\"a\"\n1700000000500,1\n1700000015000,\n", NULL);
    assert_near(number_at(joined, "time", 0), 1700000000.5, 0);
    assert_true(isnan(number_at(joined, "a", 1)));
    g_autoptr(Value) rows =
        read_text("Series;Time;Value\n500;1700000000000;1.5\nweb;1700000000000;null\n", NULL);
    assert_near(number_at(rows, "time", 1), 1700000000, 0);
    assert_string_equal(column_text(table_find(rows->table, "series", NULL), 0), "500");
    g_autoptr(Value) edited =
        read_text("Checkout\nTime\tp99（ms）\n1700000000000\t2\n1700000015000\t3\n", NULL);
    assert_near(number_at(edited, "time", 0), 1700000000, 0);
    assert_near(number_at(edited, "p99", 0), 0.002, 0);
    g_autoptr(Value) other = read_text("Time,a\n1.5,2\n", NULL);
    assert_int_equal(table_column(other->table, 0)->type, COLUMN_NUMBERS);
}

TEST(prometheus_itself_is_read) {
    g_autoptr(Value) value = read_file("prometheus.json", "prometheus");
    assert_int_equal(table_rows(value->table), 4);
    assert_near(number_at(value, "value", 3), 48119808, 0);
    assert_int_equal(table_find(value->table, "value", NULL)->unit.data, 1);
    g_autoptr(Value) scalar = read_text(REPLY("scalar", "1700000000.5,\"7\""), NULL);
    assert_near(number_at(scalar, "value", 0), 7, 0);
}

TEST(grafanas_bits_are_never_bytes) {
    g_autoptr(Value) value =
        read_text("Time,net,packets,jobs\n1700000000000,8 Mib/s,1.5 kp/s,6K ops/m\n", NULL);
    assert_near(number_at(value, "net", 0), 1 << 20, 0);
    assert_near(number_at(value, "packets", 0), 1500, 0);
    assert_near(number_at(value, "jobs", 0), 100, 1e-9);
    assert_refused("host,net\na,8 Mib/s\n", "columns.net=B/s", "ambiguous");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_matrix_has_labels_units_and_gaps),
        cmocka_unit_test(a_vector_takes_a_declared_unit),
        cmocka_unit_test(a_reply_without_data_says_why),
        cmocka_unit_test(grafanas_formatted_cells_keep_their_units),
        cmocka_unit_test(grafanas_raw_times_are_milliseconds),
        cmocka_unit_test(prometheus_itself_is_read),
        cmocka_unit_test(grafanas_bits_are_never_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
