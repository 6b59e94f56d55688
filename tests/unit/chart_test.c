/* Charts are checked in what gnuplot really draws. */
#include "test.h"

#include "draw/chart.h"
#include "draw/chart_text.h"
#include "draw/gnuplot.h"
#include "draw/svg.h"
#include "model/quantity.h"
#include "os/clock.h"

static Gnuplot *gnuplot;

static const char *const hostile[][2] = {{"`echo ran`", "`echo ran`"}, {"a\"b'c\\", "a&quot;b"},
                                         {"@x 5%d %s", "@x 5%d %s"},   {"<script>", "&lt;script&gt;"},
                                         {"é日本_{x}", "é日本_{x}"},   {"&#xZ", "#xZ"},
                                         {"(12)3", "(12)3"},           {"\\U+221E", "U+221E"},
                                         {"#a\nEND\nexit", "#a"}};

/* Takes WALL. */
static void add_row(Table *table, const char *label, double threads, Value *wall) {
    g_autoptr(Value) row = value_record();
    if (label)
        value_set(row, "label", value_text(label));
    if (!isnan(threads))
        value_set(row, "threads", value_number(threads, UNIT_NONE));
    value_set(row, "wall", wall);
    table_add_row(table, row);
}

static Value *seconds(double number) {
    return value_number(number, UNIT_SECONDS);
}

static Value *measured(double median_s) {
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(double));
    for (int i = -4; i <= 4; i++)
        g_array_append_vals(runs, &(double){median_s * (1 + i / 50.0)}, 1);
    return quantity_measured(runs, UNIT_SECONDS, 1, NULL);
}

/* Takes SVG. */
static char *cleaned(char *svg, const GError *error) {
    if (error)
        fail_msg("%s", error->message);
    GString *out = g_string_new(NULL);
    assert_true(svg_append_clean(out, svg, "c", "chart", NULL));
    g_free(svg);
    return g_string_free(out, FALSE);
}

static char *draw(Chart chart) {
    GError *error = NULL;
    g_autofree char *script = chart_script(&chart, &error);
    char *svg = script ? gnuplot_draw(gnuplot, script, clock_after_ns(60), &error) : NULL;
    return cleaned(svg, error);
}

static int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void assert_refused(Chart chart, const char *message) {
    g_autoptr(GError) error = NULL;
    assert_null(chart_script(&chart, &error));
    assert_contains(error->message, message);
}

static char *run_script(const char *prelude, const char *script, GError **error) {
    return gnuplot_run(
        gnuplot, &(GnuplotScript){script, prelude, {"lab.md", 10, 1}, .deadline_ns = clock_after_ns(60)},
        error);
}

TEST(a_bench_shows_values_runs_and_intervals) {
    g_autoptr(Table) table = table_new();
    add_row(table, "slow", NAN, measured(0.4));
    add_row(table, "fast", NAN, measured(0.1));
    add_row(table, "absent", NAN, value_unavailable(CAUSE_UNMEASURED, "no"));
    g_autofree char *svg = draw((Chart){.table = table});
    assert_contains(svg, ">wall (ms)<");
    assert_contains(svg, ">400\u00A0ms<");
    assert_contains(svg, ">0<");
    assert_contains(svg, ">unavailable<");
    assert_int_equal(occurrences(svg, "<polygon"), 2);
    assert_true(occurrences(svg, "<use") >= 18);
    g_autofree char *script = chart_script(&(Chart){.table = table}, NULL);
    assert_contains(script, "xerrorbars");
    assert_new_string(chart_script(&(Chart){.table = table}, NULL), script);
}

TEST(a_sweep_is_a_line_for_each_label_with_gaps) {
    g_autoptr(Table) table = table_new();
    for (int threads = 3; threads > 0; threads--) {
        add_row(table, "mutex", threads, seconds(threads == 2 ? NAN : 5));
        add_row(table, "atomic", threads, seconds(7));
    }
    g_autofree char *script = chart_script(&(Chart){.table = table}, NULL);
    assert_contains(script, "END\n1 5\n\n3 5\n\nEND");
    assert_contains(script, "END\n1 7\n2 7\n3 7\n\nEND");
    g_autofree char *svg = draw((Chart){.table = table});
    assert_contains(svg, ">mutex<");
    assert_contains(svg, ">threads<");
}

/* gnuplot 5 would read "\0501" as one character, and gnuplot 6 as two. */
TEST(no_digit_follows_an_octal_escape) {
    g_autoptr(GString) script = g_string_new(NULL);
    chart_append_string(script, "a1(12 3");
    assert_string_equal(script->str, "\"a1\\050\\061\\062 3\"");
}

TEST(any_text_stays_text) {
    for (size_t i = 0; i < G_N_ELEMENTS(hostile); i++) {
        const char *text = hostile[i][0];
        g_autoptr(Table) table = table_new();
        add_row(table, text, NAN, seconds(1));
        column_add_number(table_set(table, text, column_new(COLUMN_NUMBERS, UNIT_SECONDS)), 2);
        for (const char *const *type = chart_types; *type; type++) {
            const char *y[] = {text, g_str_equal(*type, "heatmap") ? NULL : "wall", NULL};
            g_autofree char *svg = draw((Chart){.table = table, .type = *type, .y = y});
            assert_in_range(occurrences(svg, hostile[i][1]), 2, 3);
        }
        g_autoptr(GString) prelude = g_string_new(NULL);
        chart_append_datablock(prelude, "t", table);
        g_autoptr(GError) error = NULL;
        char *raw = run_script(prelude->str, "plot [-1:1][0:] $t using 0:(column('wall')):xtic(1) with boxes",
                               &error);
        g_autofree char *svg = cleaned(raw, error);
        assert_contains(svg, hostile[i][1]);
    }
}

TEST(a_million_points_stay_small_and_keep_their_spike) {
    g_autoptr(Table) table = table_new();
    Column *time = table_set(table, "time", column_new(COLUMN_INSTANTS, UNIT_NONE));
    Column *size = table_set(table, "size", column_new(COLUMN_NUMBERS, UNIT_NONE));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 1000000; i++) {
        column_add_number(time, 1.8e9 + i / 100.0);
        column_add_number(size, i == 333300 ? 1234 : g_rand_int_range(random, 0, 1000));
    }
    static const char *const types[] = {"line", "scatter", "area", "heatmap"};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        Chart chart = {.table = table, .type = types[i]};
        g_autofree char *script = chart_script(&chart, NULL);
        assert_contains(script, g_str_equal(types[i], "heatmap") ? " 1225\n" : "\n1800003333 1234\n");
        g_autofree char *svg = draw(chart);
        assert_true(strlen(svg) < 300000);
        assert_contains(svg, ">time (UTC, 2027-01-15)<");
        assert_contains(svg, ">09:00<");
    }
}

TEST(odd_ranges_are_drawn) {
    static const double ranges[][2] = {{0, 0},           {5, 5},         {-3, -1},          {-1, 1e18},
                                       {1e-200, 2e-200}, {1, INFINITY},  {1e9, 1e9 + 1e-6}, {-2, 0},
                                       {5e-324, 1e-310}, {1e-300, 1e299}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        g_autoptr(Table) table = table_new();
        add_row(table, NULL, ranges[i][0], seconds(ranges[i][0]));
        add_row(table, NULL, ranges[i][1] + (ranges[i][0] == ranges[i][1]), seconds(ranges[i][1]));
        for (const char *const *type = chart_types; *type; type++) {
            g_autofree char *svg = draw((Chart){.table = table, .type = *type});
            if (!strstr(svg, "#2b83c") && !strstr(svg, ">0\u00A0s<"))
                fail_msg("range %zu is empty as a %s", i, *type);
        }
    }
}

TEST(marks_find_their_axis) {
    g_autoptr(Table) table = table_new();
    add_row(table, NULL, 1, seconds(3));
    add_row(table, NULL, 8, seconds(4));
    g_autoptr(Value) marks = value_record();
    value_set(marks, "budget", seconds(9));
    value_set(marks, "cores", value_number(2, UNIT_NONE));
    g_autofree char *script = chart_script(&(Chart){.table = table, .marks = marks}, NULL);
    assert_contains(script, "from graph 0, 0.9709 to graph 1, 0.9709");
    assert_contains(script, "from graph 0.1631, 0 to graph 0.1631, 1");
    g_autofree char *svg = draw((Chart){.table = table, .marks = marks});
    assert_contains(svg, ">budget<");
    value_set(marks, "cache", value_number(1, UNIT_BYTES));
    assert_refused((Chart){.table = table, .marks = marks}, "is a size, and neither axis is");
}

static Table *table_of(const char *name, ColumnType type, Unit unit, const double *values, size_t count) {
    Table *table = table_new();
    Column *column = table_set(table, name, column_new(type, unit));
    for (size_t i = 0; i < count; i++)
        column_add_number(column, values[i]);
    return table;
}

static void add_numbers(Table *table, const char *name, const double *values, size_t rows) {
    Column *column = table_set(table, name, column_new(COLUMN_NUMBERS, UNIT_NONE));
    for (size_t i = 0; i < rows; i++)
        column_add_number(column, values[i]);
}

static void assert_script_has(Chart chart, const char *text) {
    g_autofree char *script = chart_script(&chart, NULL);
    assert_non_null(script);
    assert_contains(script, text);
}

TEST(a_sweep_of_two_variables_needs_no_options) {
    g_autoptr(Table) table = table_new();
    for (int i = 0; i < 20; i++) {
        g_autoptr(Value) row = value_record();
        value_set(row, "label", value_text(i % 2 ? "read" : "write"));
        value_set(row, "threads", value_number(1 + i / 2 % 2, UNIT_NONE));
        value_set(row, "size", value_number(4096 << (i / 4 * 4), UNIT_BYTES));
        value_set(row, "wall", measured(1 + i));
        table_add_row(table, row);
    }
    g_autofree char *svg = draw((Chart){.table = table});
    assert_contains(svg, ">size (log scale)<");
    assert_contains(svg, ">64\u00A0KiB<");
    assert_contains(svg, ">read, threads = 2<");
    assert_script_has((Chart){.table = table}, "yerrorbars");
}

TEST(a_logarithmic_axis_keeps_values_that_are_not_positive) {
    g_autoptr(Table) table = table_of("n", COLUMN_NUMBERS, UNIT_NONE, (double[]){0, -4, 3, 3000}, 4);
    g_autofree char *svg = draw((Chart){.table = table, .type = "scatter", .log = "y"});
    assert_contains(svg, ">≤ 0<");
    assert_script_has((Chart){.table = table, .type = "scatter", .log = "y"}, "END\n1 1\n2 1\n3 3\n4 3000\n");
}

TEST(distributions_have_the_right_numbers) {
    g_autoptr(Table) raw = table_of("n", COLUMN_NUMBERS, UNIT_NONE, (double[]){3, 1, 2, 2, NAN}, 5);
    g_autoptr(Table) binned = table_of("n", COLUMN_NUMBERS, UNIT_NONE, (double[]){1, 3, 2}, 3);
    add_numbers(binned, "count", (double[]){1, 1, 2}, 3);
    for (int i = 0; i < 2; i++) {
        const Table *table = i ? raw : binned;
        assert_script_has((Chart){.table = table, .type = "histogram"},
                          "END\n1 0\n1 1\n2 1\n2 2\n3 2\n3 1\n4 1\n4 0\n");
        assert_script_has((Chart){.table = table, .type = "cdf"},
                          "\n2 0.250000\n2 0.750000\n3 0.750000\n3 1.000000\n");
        assert_script_has((Chart){.table = table, .type = "percentile"}, "\n0.3010 2\n");
        assert_script_has((Chart){.table = table, .type = "percentile"}, "END\n1.1500 3\nEND");
    }
    g_autoptr(Table) tailed = table_of("n", COLUMN_NUMBERS, UNIT_NONE, (double[]){1, 2, 3, 4, 50}, 5);
    assert_script_has((Chart){.table = tailed, .type = "box"},
                      "END\n1 0.0000\n2 0.0000\n\n4 0.0000\n4 0.0000\n");
    assert_script_has((Chart){.table = tailed, .type = "box"}, "END\n50 0.0000\nEND");
}

TEST(stacks_add_up) {
    g_autoptr(Table) table = table_of("x", COLUMN_NUMBERS, UNIT_NONE, (double[]){1, 2}, 2);
    add_numbers(table, "a", (double[]){10, 20}, 2);
    add_numbers(table, "b", (double[]){7, NAN}, 2);
    const char *y[] = {"a", "b", NULL};
    assert_script_has((Chart){.table = table, .y = y, .type = "area"}, "END\n1 17\n1 10\n");
    g_autofree char *svg = draw((Chart){.table = table, .y = y, .stacked = true});
    assert_contains(svg, ">17<");
    assert_contains(svg, ">incomplete<");
}

TEST(a_time_axis_suits_its_span_and_zone) {
    static const struct {
        double span_s;
        const char *zone, *tick, *title;
    } cases[] = {{5, NULL, ">08:00:02<", "(UTC, 2027-01-15)"},
                 {3600, "+05:30", ">13:40<", "(+05:30, 2027-01-15)"},
                 {3e6, NULL, ">Jan 18<", "(UTC, from 2027-01-18)"},
                 {2e7, NULL, ">Mar 2027<", "(UTC)"},
                 {3e8, NULL, ">2030<", "(UTC)"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Table) table =
            table_of("time", COLUMN_INSTANTS, UNIT_NONE, (double[]){1.8e9, 1.8e9 + cases[i].span_s}, 2);
        add_numbers(table, "n", (double[]){1, 2}, 2);
        g_autofree char *svg = draw((Chart){.table = table, .zone = cases[i].zone});
        assert_contains(svg, cases[i].tick);
        assert_contains(svg, cases[i].title);
    }
}

TEST(charts_with_one_range_line_up) {
    g_autoptr(Table) table = table_of("x", COLUMN_NUMBERS, UNIT_NONE, (double[]){1, 2, 9}, 3);
    add_numbers(table, "small", (double[]){1, 2, 3}, 3);
    add_numbers(table, "large", (double[]){1e4, 9e4, 3e4}, 3);
    g_autoptr(Value) range = value_list(column_pick(table_column(table, 0), (guint32[]){0, 1}, 2));
    for (int i = 0; i < 3; i++) {
        Chart chart = {.table = table,
                       .type = i == 2 ? "heatmap" : NULL,
                       .y = (const char *[]){i ? "large" : "small", NULL},
                       .x_range = range};
        assert_script_has(chart, "set lmargin at screen 0.1313\n");
        assert_script_has(chart, "set xrange [1:2]\n");
    }
    assert_refused((Chart){.table = table, .y_range = &(Value){.type = VALUE_TRUTH}}, "a list of two ends");
}

TEST(mistakes_are_explained) {
    g_autoptr(Table) table = table_new();
    assert_refused((Chart){.table = table}, "no rows");
    add_row(table, "a", 1, value_unavailable(CAUSE_UNMEASURED, "no counters"));
    assert_refused((Chart){.table = table}, "no counters");
    add_row(table, "a", 1, seconds(1));
    assert_refused((Chart){.table = table, .x = "thread"}, "did you mean \"threads\"");
    assert_refused((Chart){.table = table, .type = "lines"}, "did you mean \"line\"");
    assert_refused((Chart){.table = table, .type = "bar"}, "share one bar");
    assert_refused((Chart){.table = table, .type = "bar", .curves = table}, "only lines");
    assert_refused((Chart){.table = table, .y = (const char *[]){"wall", "threads", NULL}}, "share an axis");
}

TEST(a_plot_that_fails_or_hangs_spares_the_others) {
    const char *good = "set terminal svg size 300,200 font 'sans,12' noenhanced butt\nplot x lw 1";
    g_autoptr(GError) error = NULL;
    g_autofree char *before = cleaned(gnuplot_draw(gnuplot, good, clock_after_ns(60), NULL), NULL);
    assert_null(gnuplot_draw(gnuplot, "plot nonsense", clock_after_ns(60), &error));
    assert_contains(error->message, "gnuplot failed: undefined variable: nonsense");
    g_clear_error(&error);
    assert_null(gnuplot_draw(gnuplot, "pause 1000", clock_after_ns(0.05), &error));
    assert_string_equal(error->message, "gnuplot timed out");
    assert_new_string(cleaned(gnuplot_draw(gnuplot, good, clock_after_ns(60), NULL), NULL), before);
}

TEST(a_script_does_not_affect_the_next) {
    g_autofree char *before = cleaned(run_script("", "plot x, x / 2", NULL), NULL);
    g_free(run_script("", "a = 1; set logscale y; set linetype 1 lc 'red'; set decimalsign ','; plot [1:2] x",
                      NULL));
    assert_new_string(cleaned(run_script("", "plot x, x / 2", NULL), NULL), before);
    assert_null(run_script("", "plot a * x", NULL));
}

TEST(an_authors_mistakes_point_into_the_notebook) {
    static const char *const cases[][2] = {
        {"set grid\n\nplot nonsense\n", "lab.md:12:1: failed: undefined variable"},
        {"a = 1\n", "lab.md:10:1: drew nothing"},
        {"set grid\nset key; set term png\n", "lab.md:11:10: cannot set the terminal"},
        {"set output 'a.svg'\n", "lab.md:10:1: cannot set the terminal"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(run_script("$t << END\n1\nEND\n", cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

TEST(a_multiplot_is_one_figure) {
    g_autoptr(GError) error = NULL;
    char *raw = run_script("", "set multiplot layout 1,2\nplot x title 'one'\nplot -x title 'two'", &error);
    g_autofree char *svg = cleaned(raw, error);
    assert_contains(svg, ">one<");
    assert_contains(svg, ">two<");
}

TEST(a_missing_gnuplot_comes_with_the_remedy) {
    g_autoptr(GError) error = NULL;
    GnuplotScript script = {"plot x", .environment = (const char *[]){"PATH=/nonexistent", NULL},
                            .deadline_ns = clock_after_ns(60)};
    assert_null(gnuplot_run(gnuplot, &script, &error));
    assert_contains(error->message, "apt install gnuplot-nox");
}

TEST(bars_over_time_have_brief_names) {
    static const struct {
        double step_s;
        const char *name, *title;
    } cases[] = {{600, ">00:10<", "(-08:00, 2027-01-15)"},
                 {5, ">00:00:05<", "(-08:00, 2027-01-15)"},
                 {86400, ">Jan 16<", "(-08:00, from 2027-01-15)"},
                 {90000, ">Sat 01:00<", "(-08:00, from 2027-01-15)"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Table) table =
            table_of("time", COLUMN_INSTANTS, UNIT_NONE, (double[]){1.8e9, 1.8e9 + cases[i].step_s}, 2);
        add_numbers(table, "n", (double[]){1, 2}, 2);
        g_autofree char *svg = draw((Chart){.table = table, .type = "bar", .zone = "-08:00"});
        assert_contains(svg, cases[i].name);
        assert_contains(svg, cases[i].title);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bench_shows_values_runs_and_intervals),
        cmocka_unit_test(a_sweep_is_a_line_for_each_label_with_gaps),
        cmocka_unit_test(no_digit_follows_an_octal_escape),
        cmocka_unit_test(any_text_stays_text),
        cmocka_unit_test(a_million_points_stay_small_and_keep_their_spike),
        cmocka_unit_test(odd_ranges_are_drawn),
        cmocka_unit_test(marks_find_their_axis),
        cmocka_unit_test(a_sweep_of_two_variables_needs_no_options),
        cmocka_unit_test(a_logarithmic_axis_keeps_values_that_are_not_positive),
        cmocka_unit_test(distributions_have_the_right_numbers),
        cmocka_unit_test(stacks_add_up),
        cmocka_unit_test(a_time_axis_suits_its_span_and_zone),
        cmocka_unit_test(bars_over_time_have_brief_names),
        cmocka_unit_test(charts_with_one_range_line_up),
        cmocka_unit_test(mistakes_are_explained),
        cmocka_unit_test(a_plot_that_fails_or_hangs_spares_the_others),
        cmocka_unit_test(a_script_does_not_affect_the_next),
        cmocka_unit_test(an_authors_mistakes_point_into_the_notebook),
        cmocka_unit_test(a_multiplot_is_one_figure),
        cmocka_unit_test(a_missing_gnuplot_comes_with_the_remedy),
    };
    g_autoptr(Gnuplot) shared = gnuplot = gnuplot_new();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
