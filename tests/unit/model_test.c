#include "test.h"

#include "model/export.h"
#include "model/packed.h"
#include "model/random.h"
#include "model/value.h"

/* The length of the packed text, which must give the same numbers back. */
static size_t round_trip(const double *numbers, size_t count) {
    g_autofree char *text = numbers_pack(numbers, count);
    g_autofree double *again = numbers_unpack(text, count, NULL);
    assert_non_null(again);
    assert_memory_equal(again, numbers, count * sizeof *numbers);
    return strlen(text);
}

TEST(noise_comes_back_and_order_shrinks) {
    static const size_t counts[] = {1, 1001, 65535, 65536, 300000};
    Random random = {1};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autofree double *numbers = g_new(double, counts[i]);
        for (size_t byte = 0; byte < counts[i] * sizeof(double); byte++)
            ((guint8 *)numbers)[byte] = random_below(&random, 256);
        round_trip(numbers, counts[i]);
        for (size_t row = 0; row < counts[i]; row++)
            numbers[row] = (double)row;
        assert_true(round_trip(numbers, counts[i]) < 100 + 3 * counts[i]);
    }
}

TEST(many_fields_keep_their_names_and_order) {
    g_autoptr(Value) record = value_record();
    for (int i = 0; i < 200; i++) {
        g_autofree char *name = g_strdup_printf("f%d", i % 100);
        value_set(record, name, value_number(i, UNIT_NONE));
        assert_near(value_get_number(record, name), i, 0);
    }
    assert_int_equal(value_field_count(record), 100);
    assert_string_equal(value_field(record, 99)->name, "f99");
    assert_near(value_get_number(record, "f0"), 100, 0);
    assert_null(value_get(record, "f100"));
}

TEST(exports_keep_milliseconds_and_quotes) {
    g_autoptr(Value) row = value_record();
    value_set(row, "a\"b", value_text("=x,\"y\""));
    value_set(row, "time", value_instant(1.8e9 + 0.123));
    value_set(row, "none", value_list(column_new(COLUMN_CELLS, UNIT_NONE)));
    g_autoptr(Value) table = value_table(table_new());
    table_add_row(table->table, row);
    assert_new_string(
        export_json(table),
        "[{\"a\\\"b\": \"=x,\\\"y\\\"\", \"time\": \"2027-01-15T08:00:00.123000Z\", \"none\": []}]\n");
    assert_new_string(export_csv(table->table),
                      "\"a\"\"b\",time,none\n\"'=x,\"\"y\"\"\",2027-01-15T08:00:00.123000Z,[]\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_comes_back_and_order_shrinks),
        cmocka_unit_test(exports_keep_milliseconds_and_quotes),
        cmocka_unit_test(many_fields_keep_their_names_and_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
