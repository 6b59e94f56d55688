#include "test.h"

#include "calc/expression.h"
#include "model/format.h"
#include "model/quantity.h"
#include "model/table.h"

enum { LONG_ROWS = 20000 };

static const Place start = {"n.md", 1, 1};
static Scope *scope;

static void define(const char *name, const char *text) {
    scope_set(scope, name, expression_value(text, start, scope, NULL));
}

static Value *long_log(void) {
    Table *table = table_new();
    Column *time = table_set(table, "time", column_new(COLUMN_INSTANTS, UNIT_NONE));
    Column *latency = table_set(table, "latency", column_new(COLUMN_NUMBERS, UNIT_SECONDS));
    Column *path = table_set(table, "path", column_new(COLUMN_TEXTS, UNIT_NONE));
    Random random = {1};
    for (size_t row = 0; row < LONG_ROWS; row++) {
        /* Two busy minutes, with a silent one between them. */
        column_add_number(time, 1.8e9 + 120 * (double)(row % 2) + 60 * random_uniform(&random));
        column_add_number(latency, row % 10 ? random_normal(&random) : NAN);
        column_add_text(path, row % 4 ? "/b" : "/a");
    }
    return value_table(table);
}

static int set_up(G_GNUC_UNUSED void **state) {
    scope = scope_new(NULL);
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(double));
    g_array_append_vals(runs, (double[]){1, 2, 3, 4, 5}, 5);
    scope_set(scope, "timed", quantity_measured(runs, UNIT_SECONDS, 1, "bench"));
    scope_set(scope, "log", long_log());
    scope_set(scope, "lost", value_unavailable(CAUSE_UNMEASURED, "no counters"));
    define("t", "table(label = ['b', 'a', 'b', 'a'], n = [1, 1, 2, 2], wall = [8 s, 6 s, 5 s, 3 s])");
    define("u", "table(n = [2, 3], wall = [timed, 9 s], size = [1 kB, 2 kB])");
    define("plan", "select(t, label, n, wall)");
    ((Value *)scope_get(scope, "plan"))->open = true;
    return 0;
}

static int tear_down(G_GNUC_UNUSED void **state) {
    scope_free(scope);
    return 0;
}

/* Each case is an expression, and its value or a part of its error. */
static void try_cases(const char *const (*cases)[2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Value) value = expression_value(cases[i][0], start, scope, &error);
        g_autofree char *shown = value ? format_value(value) : NULL;
        g_autoptr(GString) text = g_string_new(value ? shown : error->message);
        g_string_replace(text, "\u00A0", " ", 0);
        if (value ? !g_str_equal(text->str, cases[i][1]) : !strstr(text->str, cases[i][1]))
            fail_msg("%s gave: %s", cases[i][0], text->str);
    }
}

#define TRY(...)                                                                                             \
    static const char *const cases[][2] = {__VA_ARGS__};                                                     \
    try_cases(cases, G_N_ELEMENTS(cases))

TEST(rows_are_picked_ordered_and_extended) {
    TRY({"filter(t, n == 2 and label != 'a').wall", "5 s"}, {"rows(filter(t, n > 5))", "0"},
        {"sort(t, label, -n).wall", "3 s, 6 s, 5 s, 8 s"}, {"sort(t, -label).wall", "8 s, 5 s, 6 s, 3 s"},
        {"head(sort(t, wall, descending=true), 2).wall", "8 s, 6 s"},
        {"derive(t, work = n * wall, half = work / 2).half", "4 s, 3 s, 5 s, 3 s"},
        {"derive(t, size = if(wall > 5 s, 'big', 'small')).size", "big, big, small, small"},
        {"select(t, 'n', twice = 2 * n)[3]", "n: 2, twice: 4"}, {"filter(t, wall > lost)", "unavailable"},
        {"filter(u, n == 2).wall.runs", "1 s, 2 s, 3 s, 4 s, 5 s"}, {"sort(lost, anything)", "unavailable"});
}

TEST(groups_are_summarized) {
    TRY({"group(t, label, total = sum(wall), each = total / rows()).each", "6.5 s, 4.5 s"},
        {"group(t, n, label).label", "b, a, b, a"}, {"group(t, top = max(wall)).top", "8 s"},
        {"group(log, bucket(time, 1 min), n = rows()).n", "10,000, 0, 10,000"},
        {"max(group(log, bucket(time, 1 min), top = max(latency)).top) == max(log.latency)", "true"},
        {"group(log, path, n = count(latency < inf)).n", "4,000, 14,000"},
        {"rows(group(filter(t, n > 5), label, m = mean(wall)))", "0"});
}

TEST(tables_are_combined) {
    TRY({"stack(old = t, new = u).source", "old, old, old, old, new, new"}, {"sum(stack(t, u).size)", "3 kB"},
        {"sum(stack(u, t).size)", "3 kB"},
        {"sort(stack(table(n = [1], word = [\"a\"]), table(n = [2])), n).word", "a, unavailable"},
        {"join(t, u, n).label", "b, a"}, {"join(t, u, n)[1].wall_2.runs", "1 s, 2 s, 3 s, 4 s, 5 s"},
        {"join(t, u, n, all=true).size", "unavailable, unavailable, 1 kB, 1 kB"},
        {"rows(join(t, t, label))", "8"}, {"rows(join(log, log, latency))", "18,000"});
}

TEST(text_keeps_its_rows_however_they_are_picked) {
    TRY({"stack(t, t).a.wall", "6 s, 3 s, 6 s, 3 s"}, {"sort(t, wall).b.n", "2, 1"},
        {"stack(u, t).b.wall", "8 s, 5 s"}, {"head(t, 1).a", "no column or row"},
        {"join(u, t, n, all=true).label", "b, a, unavailable"},
        {"join(u, filter(t, n > 5), n, all=true).label", "unavailable, unavailable"},
        {"count(stack(log, sort(log, path)).path == '/a')", "10,000"},
        {"stack(table(x = [5%]), table(x = [2])).x", "5%, 2"});
}

TEST(a_join_is_limited_in_rows_and_cells) {
    define("keys", "select(head(log, 4400), path, a = 1, b = 2, c = 3, d = 4)");
    TRY({"join(log, log, path)", "250000000 rows of 5 columns"},
        {"join(keys, keys, path)", "12100000 rows of 9 columns"});
}

TEST(mistakes_are_named_even_in_stand_ins) {
    TRY({"filter(t, wal > 1 s)", "did you mean \"wall\""},
        {"filter(plan, wal > 1 s)", "did you mean \"wall\""}, {"sort(plan, wal)", "did you mean \"wall\""},
        {"filter(plan, wall > 1 MB)", "cannot compare"},
        {"group(plan, label, m = mean(wall)).m + 1 MB", "cannot add"},
        {"derive(plan, each = cycles / n).each", "unavailable"}, {"filter(t, n = 2)", "compares with =="},
        {"filter(t, n)", "expected a claim"}, {"group(t, label, w = wall)", "one value for a group"},
        {"derive(t, x = [1, 2])", "2 items, but the table has 4 rows"}, {"rows()", "rows needs a table"},
        {"stack(t, table(wall = [1 MB]))", "is a time in one table and a size in another"},
        {"group(log, bucket(time, 1 us))", "more than 100000 buckets"}, {"table(a = t)", "not a table"},
        {"bucket(log.time, 5)", "a time above 0"});
}

TEST(tables_within_tables_are_limited) {
    define("nest", "t");
    for (int i = 0; i < 8; i++)
        define("nest", "table(x = [nest, nest])");
    TRY({"rows(nest)", "2"}, {"[nest, nest]", "more than 1000 lists, records and tables"});
}

TEST(sorting_is_ordered_with_gaps_last) {
    g_autoptr(Value) sorted = expression_value("sort(log, -latency).latency", start, scope, NULL);
    size_t numbers = (size_t)LONG_ROWS / 10 * 9;
    for (size_t row = 1; row < LONG_ROWS; row++)
        assert_true(row < numbers ? column_number(sorted->list, row) <= column_number(sorted->list, row - 1)
                                  : isnan(column_number(sorted->list, row)));
}

TEST(packed_columns_give_what_their_cells_give) {
    static const char *const formulas[] = {"x * 2 - 1 ms",
                                           "x / x",
                                           "x >= 0.5 s",
                                           "bucket(x, 0.1 s)",
                                           "not (x < 0 or x > 1 s)",
                                           "1 / (x - x)",
                                           "-x",
                                           "abs(x)",
                                           "sqrt(x * x)",
                                           "log(abs(x) / 1 s)",
                                           "log(abs(x) / 1 s, 2)",
                                           "percent(exp(x / 1 s))"};
    for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++) {
        define("x", "head(log, 30).latency");
        g_autoptr(Value) whole = expression_value(formulas[i], start, scope, NULL);
        g_autoptr(Scope) one = scope_new(NULL);
        for (size_t row = 0; row < 30; row++) {
            scope_set(one, "x", column_get(scope_get(scope, "x")->list, row));
            g_autoptr(Value) alone = expression_value(formulas[i], start, one, NULL);
            g_autoptr(Value) cell = column_get(whole->list, row);
            g_autofree char *expected = format_value(alone);
            assert_new_string(format_value(cell), expected);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_picked_ordered_and_extended),
        cmocka_unit_test(groups_are_summarized),
        cmocka_unit_test(tables_are_combined),
        cmocka_unit_test(text_keeps_its_rows_however_they_are_picked),
        cmocka_unit_test(a_join_is_limited_in_rows_and_cells),
        cmocka_unit_test(mistakes_are_named_even_in_stand_ins),
        cmocka_unit_test(tables_within_tables_are_limited),
        cmocka_unit_test(sorting_is_ordered_with_gaps_last),
        cmocka_unit_test(packed_columns_give_what_their_cells_give),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
