#include "test.h"

#include "base/text.h"
#include "model/format.h"
#include "model/statistics.h"

TEST(units_are_read_into_base_units) {
    static const struct {
        const char *text, *base;
        double factor;
    } cases[] = {{"ms", "s", 1e-3},         {"%", "", 0.01},    {"/min", "1/s", 1 / 60.0},
                 {"Gbit/s", "B/s", 1.25e8}, {"KiB", "B", 1024}, {"ns/B", "s/B", 1e-9},
                 {"GHz", "1/s", 1e9}};
    Unit unit;
    double factor;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_true(unit_parse(cases[i].text, &unit, &factor, NULL));
        assert_string_equal(unit_base_name(unit), cases[i].base);
        assert_near(factor / cases[i].factor, 1, 1e-12);
    }
    assert_false(unit_parse("KB", &unit, &factor, NULL));
    assert_false(unit_parse("B/", &unit, &factor, NULL));
}

TEST(exact_numbers_get_a_sensible_unit) {
    assert_new_string(format_number(0.01234, UNIT_SECONDS), "12.3\u00A0ms");
    assert_new_string(format_number(0.9999999, UNIT_SECONDS), "1\u00A0s");
    assert_new_string(format_number(0, UNIT_SECONDS), "0\u00A0s");
    assert_new_string(format_number(-216816, UNIT_NONE), "-216,816");
    assert_new_string(format_number(1.25e9, UNIT_BITS_PER_SECOND), "10\u00A0Gbit/s");
    assert_new_string(format_number(1500, UNIT_PER_SECOND), "1,500/s");
    assert_new_string(format_number(1e-12, UNIT_NONE), "1e-12");
    assert_new_string(format_number(1e300, UNIT_NONE), "1e+300");
    assert_new_string(format_number(1e-310, UNIT_NONE), "1e-310");
    assert_new_string(format_number(-INFINITY, UNIT_NONE), "-∞");
    assert_new_string(format_instant(0), "1970-01-01 00:00:00 UTC");
}

TEST(nearly_all_is_not_all) {
    assert_new_string(format_number(0.9996, UNIT_PERCENT), "99.96%");
    assert_new_string(format_number(500.5, UNIT_NONE), "500.5");
    assert_new_string(format_number(1000.0 / 3, UNIT_NONE), "333");
    assert_new_string(format_number(1.0004, UNIT_NONE), "1.0004");
    assert_new_string(format_number(0.99951, UNIT_NONE), "0.9995");
    assert_new_string(format_number(1.0 / 999, UNIT_SECONDS), "1\u00A0ms");
}

/* For replicates spread evenly over WIDTH around NUMBER. */
static char *interval_of(double number, double width, Unit unit) {
    double replicates[REPLICATES];
    for (size_t i = 0; i < REPLICATES; i++)
        replicates[i] = number + width * ((i + 0.5) / REPLICATES - 0.5);
    return format_interval(&(Quantity){number, unit, .replicates = replicates});
}

TEST(digits_stop_where_the_interval_doubts_them) {
    assert_new_string(interval_of(0.01234, 0.001, UNIT_SECONDS), "11.9 to 12.8\u00A0ms");
    assert_new_string(interval_of(216816, 10000, UNIT_NONE), "212,000 to 222,000");
    assert_new_string(interval_of(0, 0.004, UNIT_SECONDS), "-1.9 to 1.9\u00A0ms");
    assert_new_string(interval_of(1e-6, 0.1, UNIT_SECONDS), "-48 to 48\u00A0ms");
    assert_new_string(interval_of(0, 0.01, UNIT_PERCENT), "-0.48 to 0.48%");
}

TEST(a_message_sets_its_commands_as_code) {
    g_autoptr(GString) html = g_string_new(NULL);
    markup_append_message(html, "try `a <b` & a lone `");
    assert_string_equal(html->str, "try <code>a &lt;b</code> &amp; a lone `");
}

TEST(an_excerpt_has_both_ends) {
    assert_new_string(text_excerpt("a\nb\nc\nd\n", 2), "a\nb\nc\nd");
    assert_new_string(text_excerpt("a\nb\nc\nd\ne\n", 2), "a\nb\n...\nd\ne");
    assert_new_string(text_excerpt("\n", 2), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_are_read_into_base_units),
        cmocka_unit_test(exact_numbers_get_a_sensible_unit),
        cmocka_unit_test(nearly_all_is_not_all),
        cmocka_unit_test(digits_stop_where_the_interval_doubts_them),
        cmocka_unit_test(a_message_sets_its_commands_as_code),
        cmocka_unit_test(an_excerpt_has_both_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
