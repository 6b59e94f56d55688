/* CSV and JSON, the input that they come through, and how long columns are stored. */
#include "test.h"

#include "model/export.h"
#include "model/value_json.h"
#include "readers/input.h"
#include "readers/sheet.h"
#include "reading.h"

static char *as_json(const char *text) {
    g_autoptr(Value) value = read_text(text, NULL);
    return export_json(value);
}

TEST(files_as_people_save_them_read_as_the_clean_one) {
    static const char *const saved[] = {
        "\xEF\xBB\xBFname,time (s)\r\na,1234.5\r\nb,\r\nc,2\r\n",
        "name,time (s)\ra,1234.5\rb,NA\rc,2",
        "sep=;\nName;Time [sec]\na;1.234,5\nb;\nc;2\n",
        "Week 3,,\n\nNAME , Time (s),\n a , \"1,234.5\",\n,,\nb,-,\nc,2,\n",
        "Results\n\nname\ttime (s)\na\t1 234,5\nb\tn/a\nc\t2\nTotal\t1236,5\n",
        "name,time\na,1234.5 s\nb,null\nname,time\nc,2s\n",
        "[{\"name\": \"a\", \"time (s)\": 1234.5}, {\"name\": \"b\"}, {\"name\": \"c\", \"time (s)\": 2}]",
        "{\"name\": [\"a\", \"b\", \"c\"], \"time (s)\": [1234.5, null, \"2\"]}",
        "{\"name\": \"a\", \"time\": \"1234.5 s\"}\n{\"name\": \"b\"}\n\n{\"name\": \"c\", \"time\": \"2 "
        "s\"}",
    };
    g_autofree char *clean = as_json("name,time (s)\na,1234.5\nb,\nc,2\n");
    assert_contains(clean, "{\"value\": 1234.5, \"unit\": \"s\"");
    assert_contains(clean, "{\"value\": null, \"unit\": \"s\"");
    for (size_t i = 0; i < G_N_ELEMENTS(saved); i++)
        assert_new_string(as_json(saved[i]), clean);
}

TEST(units_come_from_cells_then_columns_then_headings) {
    g_autoptr(Value) table =
        read_text("a (ms),b (KB),Hit rate,c (req/s)\n2,1,85%,5\n1 s,2,1%,6\n", "columns.b=KiB");
    assert_near(number_at(table, "a", 0), 0.002, 1e-15);
    assert_near(number_at(table, "a", 1), 1, 0);
    assert_near(number_at(table, "b", 1), 2048, 0);
    assert_near(number_at(table, "hit_rate", 0), 0.85, 1e-15);
    assert_int_equal(table_find(table->table, "c", NULL)->unit.time, -1);
}

TEST(what_is_ambiguous_is_settled_or_refused) {
    assert_refused("a;b\nx;1.234\n", NULL,
                   "f:2:1: \"1.234\" in the column b can be read in two ways; give decimal=");
    assert_refused("a,b\nx,\"1,234\"\n", NULL, "decimal=point");
    assert_refused("a,b\nx,01/02/2026\n", NULL, "dates=dmy or dates=mdy");
    assert_refused("a,b (KB)\nx,1\n", NULL, "kB (1,000 bytes) or KiB");
    g_autoptr(Value) by_option = read_text("a;b\nx;1.234\n", "decimal=comma");
    assert_near(number_at(by_option, "b", 0), 1234, 0);
    g_autoptr(Value) by_neighbour = read_text("a;b\n0,5;1.234\n", NULL);
    assert_near(number_at(by_neighbour, "b", 0), 1234, 0);
    g_autoptr(Value) by_column = read_text("a,b\nx,01/02/1970\ny,13/02/1970\n", NULL);
    assert_near(number_at(by_column, "b", 0), 31 * 86400, 0);
}

TEST(instants_are_read_in_their_usual_forms) {
    g_autoptr(Value) table =
        read_text("a;at\nx;2001-09-09T01:46:40Z\nx;2001-09-09 03:46:40.0+02:00\nx;9.9.2001 1:46:40\n"
                  "x;Sep 9, 2001 1:46:40 AM\nx;1000000000000\n",
                  "columns.at=instant");
    for (size_t row = 0; row < 5; row++)
        assert_near(number_at(table, "at", row), 1e9, 0);
}

TEST(a_bad_cell_or_row_is_an_error_with_its_line) {
    assert_refused("a,b\nx,1\ny,1O\nz,3\n", NULL, "f:3:1: \"1O\" in the column b is not a number");
    assert_refused("a,b\nx,1 ms\ny,1 MB\n", NULL, "f:3:1: \"1 MB\"");
    assert_refused("a,b\nx,1 ms\ny,2\n", NULL, "lacks the unit");
    assert_refused("a;b\nx;1.5\ny;2,5\n", NULL, "in one way");
    assert_refused("a,b\nx,1\ny,1,234\n", NULL, "f:3:1: this row has 3 fields under 2");
    assert_refused("a,b\nx,1\ny,\"2\nz,3\n", NULL, "f:3:1: a quote");
    assert_refused("a,b\ncaf\xE9,1\n", NULL, "f:2:1: this line is not UTF-8");
    assert_refused("a,b\nx,1\n", "columns.c=ms", "no column \"c\"");
    assert_refused("[{\"a\": 1},\n{\"a\": }]", NULL, "f:2:7: this is not JSON");
    assert_refused("{\"a\": [1], \"b\": [1, 2]}", NULL, "has 2 items");
    assert_refused("some words\n", NULL, "tsv, csv");
}

TEST(nested_fields_are_named_by_their_path) {
    g_autoptr(Value) table = read_text("{\"v\": 1, \"rows\": [{\"time\": {\"p50\": 3}}]}", NULL);
    assert_near(number_at(table, "time_p50", 0), 3, 0);
}

TEST(lines_survive_the_edges_of_the_buffer) {
    for (size_t first = INPUT_HEAD_BYTES - 3; first < INPUT_HEAD_BYTES + 2; first++) {
        g_autofree char *filler = g_strnfill(first, 'x');
        g_autofree char *text = g_strconcat("a\r\n", filler + 3, "\r\nb\r\n", filler, filler, NULL);
        g_autoptr(Input) input = input_from_bytes(text, strlen(text), "f");
        size_t lengths[] = {1, first - 3, 1, 2 * first};
        Slice line = {0};
        for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
            assert_true(input_line(input, &line));
            assert_int_equal(line.length, lengths[i]);
        }
        assert_false(input_line(input, &line));
        assert_int_equal(input->line, G_N_ELEMENTS(lengths));
    }
}

TEST(long_columns_come_back_from_a_record_unchanged) {
    g_autoptr(GString) csv = g_string_new("name,time (ms),ok\n");
    for (int i = 0; i < 3000; i++)
        g_string_append_printf(csv, i % 7 ? "n%d,%d.5,true\n" : "n%d,,false\n", i % 5, i);
    g_autoptr(Value) table = read_text(csv->str, NULL);
    g_autoptr(Archive) archive = archive_new();
    g_autoptr(Mask) mask = mask_new();
    g_autoptr(json_t) json = value_to_json(table, archive, mask);
    assert_int_equal(g_hash_table_size(archive), 3);
    g_autoptr(Value) back = value_from_json(json, archive, NULL);
    g_autofree char *before = export_csv(table->table);
    assert_new_string(export_csv(back->table), before);

    json_t *names = json_object_get(json_object_get(json, "columns"), "name");
    json_array_remove(json_object_get(names, "items"), 0);
    assert_null(value_from_json(json, archive, NULL));
    json_object_set_new(names, "length", json_integer(1L << 40));
    assert_null(value_from_json(json, archive, NULL));
}

TEST(columns_and_cells_are_limited) {
    g_autoptr(Input) input = input_from_bytes("", 0, "wide.csv");
    g_autoptr(Sheet) sheet = sheet_new(input);
    for (size_t column = 0; column < 1000; column++)
        assert_non_null(sheet_add_column(sheet, "x", NULL));
    for (size_t row = 0; row < 50000; row++)
        assert_true(sheet_add_row(sheet, row, NULL));
    g_autoptr(GError) too_long = NULL;
    g_autoptr(GError) too_wide = NULL;
    assert_false(sheet_add_row(sheet, 50000, &too_long));
    assert_contains(too_long->message, "wide.csv has more than 50 million cells");
    assert_null(sheet_add_column(sheet, "x", &too_wide));
    assert_contains(too_wide->message, "more than 1000 columns");
}

TEST(money_is_a_plain_number_in_one_currency) {
    g_autoptr(Value) table = read_text("a;b\n17.250,50 €;$1,200.25\n-3,00 €;-$4\n0;$-5\n", NULL);
    assert_near(number_at(table, "a", 0), 17250.5, 0);
    assert_near(number_at(table, "a", 1), -3, 0);
    assert_near(number_at(table, "b", 0), 1200.25, 0);
    assert_near(number_at(table, "b", 1), -4, 0);
    assert_near(number_at(table, "b", 2), -5, 0);
    assert_refused("a,b\nx,$1\ny,£2\n", NULL, "f:3:1: \"£2\" in the column b is in another currency");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_people_save_them_read_as_the_clean_one),
        cmocka_unit_test(units_come_from_cells_then_columns_then_headings),
        cmocka_unit_test(what_is_ambiguous_is_settled_or_refused),
        cmocka_unit_test(instants_are_read_in_their_usual_forms),
        cmocka_unit_test(a_bad_cell_or_row_is_an_error_with_its_line),
        cmocka_unit_test(nested_fields_are_named_by_their_path),
        cmocka_unit_test(lines_survive_the_edges_of_the_buffer),
        cmocka_unit_test(columns_and_cells_are_limited),
        cmocka_unit_test(long_columns_come_back_from_a_record_unchanged),
        cmocka_unit_test(money_is_a_plain_number_in_one_currency),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
