#include "test.h"

#include "model/profile_table.h"
#include "stacks.h"

static double cell(const Table *table, const char *column, size_t row) {
    return column_number(table_find(table, column, NULL), row);
}

static char *functions_of(const Table *table) {
    GString *names = g_string_new(NULL);
    for (size_t row = 0; row < table_rows(table); row++)
        g_string_append_printf(names, "%s%s", row ? " " : "", column_text(table_column(table, 0), row));
    return g_string_free(names, FALSE);
}

TEST(recursion_counts_once_and_inlined_frames_merge) {
    g_autoptr(Profile) profile = stacks_parse("@app;main;walk;walk;hash 40\n"
                                              "@app;main;~hash 20\n"
                                              "@app;main;walk;~walk 20\n"
                                              "@app;main;print 20");
    g_autoptr(Table) table = profile_functions(profile);
    assert_new_string(functions_of(table), "hash walk print main");
    assert_near(cell(table, "self", 0), 0.6, 1e-12);
    assert_near(cell(table, "samples", 0), 60, 0);
    assert_near(cell(table, "total", 1), 0.6, 1e-12);
    assert_near(cell(table, "self_weight", 1), 0.020, 1e-12);
    assert_near(cell(table, "total_weight", 3), 0.100, 1e-12);
}

TEST(exact_weights_have_no_samples) {
    g_autoptr(Profile) profile = stacks_parse("main 0");
    profile_add(profile, 1, 4096, 0);
    g_autoptr(Table) table = profile_functions(profile);
    assert_int_equal(table_rows(table), 1);
    assert_null(table_find(table, "samples", NULL));
}

TEST(changes_are_in_shares_and_include_what_vanished) {
    g_autoptr(Profile) base = stacks_parse("@slow;main;strlen 600\n@slow;main;hash 400");
    g_autoptr(Profile) now = stacks_parse("@fast;main;hash 9\n@fast;main;memchr 1");
    g_autoptr(Table) table = profile_changes(now, base, false);
    assert_new_string(functions_of(table), "strlen hash memchr main");
    assert_near(cell(table, "change", 0), -0.6, 1e-12);
    assert_near(cell(table, "after", 0), 0, 0);
    assert_near(cell(table, "before", 1), 0.4, 1e-12);
    assert_near(cell(table, "total_before", 3), 1, 1e-12);
    assert_near(cell(table, "total_after", 3), 1, 1e-12);
}

TEST(an_empty_profile_has_no_shares) {
    g_autoptr(Profile) empty = stacks_parse("");
    g_autoptr(Profile) now = stacks_parse("main 1");
    g_autoptr(Table) functions = profile_functions(empty);
    g_autoptr(Table) changes = profile_changes(now, empty, false);
    assert_int_equal(table_rows(functions), 0);
    assert_true(isnan(cell(changes, "before", 0)));
}

TEST(a_deep_stack_is_one_row) {
    g_autoptr(Profile) profile = stacks_deep(100000);
    g_autoptr(Table) table = profile_functions(profile);
    assert_int_equal(table_rows(table), 1);
    assert_near(cell(table, "total", 0), 1, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recursion_counts_once_and_inlined_frames_merge),
        cmocka_unit_test(exact_weights_have_no_samples),
        cmocka_unit_test(changes_are_in_shares_and_include_what_vanished),
        cmocka_unit_test(an_empty_profile_has_no_shares),
        cmocka_unit_test(a_deep_stack_is_one_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
