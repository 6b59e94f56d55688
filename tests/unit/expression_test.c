#include "test.h"

#include "calc/function.h"
#include "calc/working.h"
#include "model/format.h"
#include "model/profile.h"
#include "model/quantity.h"
#include "model/table.h"

static const Place start = {"n.md", 3, 1};
static Scope *scope;

/* COUNT runs, spread evenly over 4% around MEDIAN_S. */
static Value *timed(double median_s, size_t count, const char *name, const char *origin) {
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < count; i++)
        g_array_append_vals(runs, &(double){median_s * (0.98 + 0.04 * (i + 0.5) / count)}, 1);
    return quantity_measured(runs, UNIT_SECONDS, random_seed(name), origin);
}

static Table *with_row(Table *table, const char *label, Value *wall) {
    g_autoptr(Value) row = value_record();
    value_set(row, TABLE_LABEL, value_text(label));
    value_set(row, "wall", wall);
    table_add_row(table, row);
    return table;
}

static Value *sampled(double samples_per_weight) {
    Profile *profile = profile_new("CPU time", UNIT_SECONDS, 1e-3);
    profile->origin = g_intern_string("profile");
    uint32_t base = profile_child(profile, PROFILE_ROOT, profile_frame(profile, "main", 4, FRAME_FUNCTION));
    uint32_t parse = profile_child(profile, base, profile_frame(profile, "parse", 5, FRAME_FUNCTION));
    uint32_t leaf = profile_child(profile, parse, profile_frame(profile, "strlen", 6, FRAME_FUNCTION));
    profile_add(profile, base, 400, 400 * samples_per_weight);
    profile_add(profile, leaf, 600, 600 * samples_per_weight);
    return value_profile(profile);
}

static Value *opened(Value *value) {
    value->open = true;
    return value;
}

static int set_up(G_GNUC_UNUSED void **state) {
    scope = scope_new(NULL);
    Table *speed = with_row(table_new(), "slow", timed(1, 20, "slow", "speed"));
    with_row(speed, "fast", timed(0.25, 20, "fast", "speed"));
    scope_set(scope, "speed", value_table(with_row(speed, "odd one", timed(1.001, 20, "odd", "speed"))));
    scope_set(scope, "one", value_table(with_row(table_new(), "only", timed(1.05, 20, "only", "one"))));
    Table *sweep = with_row(table_new(), "a", value_number(1, UNIT_SECONDS));
    scope_set(scope, "sweep", value_table(with_row(sweep, "a", value_number(3, UNIT_SECONDS))));
    Value *crowded = timed(2, 20, "crowded", "crowded");
    crowded->quantity.crowding = 0.6;
    scope_set(scope, "crowded", crowded);
    scope_set(scope, "few", timed(1, 3, "few", "few"));
    scope_set(scope, "many", timed(1, 400, "many", "many"));
    scope_set(scope, "p", sampled(1));
    scope_set(scope, "counted", sampled(0));
    scope_set(scope, "began", value_instant(1.8e9));
    Column *gappy = column_new(COLUMN_NUMBERS, UNIT_SECONDS);
    for (size_t i = 0; i < 4; i++)
        column_add_number(gappy, i % 2 ? (double)i : NAN);
    scope_set(scope, "gappy", value_list(gappy));
    scope_set(scope, "skipped", value_unavailable(CAUSE_SKIPPED, "install valgrind"));
    scope_set(scope, "lost", value_unavailable(CAUSE_UNMEASURED, "no counters"));
    scope_set(scope, "soon", unavailable_pending(NULL));
    scope_set(scope, "plan",
              opened(value_table(with_row(table_new(), "slow", unavailable_pending(&UNIT_SECONDS)))));
    scope_set(scope, "planned", opened(value_profile(profile_new("CPU time", UNIT_SECONDS, 1))));
    return 0;
}

static int tear_down(G_GNUC_UNUSED void **state) {
    scope_free(scope);
    return 0;
}

/* The value with its remark, its cause and reason, or the error; with plain spaces. */
static char *outcome(const char *text) {
    static const char *const causes[] = {"unmeasured", "skipped", "pending"};
    g_autoptr(GError) error = NULL;
    g_autoptr(Value) value = expression_value(text, start, scope, &error);
    if (!value)
        return g_strdup(error->message);
    if (value->type == VALUE_UNAVAILABLE)
        return g_strdup_printf("%s (%s): %s", causes[value->unavailable.cause], value_description(value),
                               value->unavailable.reason);
    g_autofree char *formatted = format_value(value);
    GString *shown = g_string_new(formatted);
    g_string_replace(shown, "\u00A0", " ", 0);
    if (value->type == VALUE_TRUTH && value->truth.remark)
        g_string_append_printf(shown, ": %s", value->truth.remark);
    return g_string_free(shown, FALSE);
}

/* An expression, and a glob for its outcome. */
typedef const char *const Case[2];

static void check_cases(Case *cases, size_t count) {
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        g_autofree char *got = outcome(cases[i][0]);
        if (!g_pattern_match_simple(cases[i][1], got)) {
            print_error("%s gave \"%s\", not \"%s\"\n", cases[i][0], got, cases[i][1]);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

#define CASES(name, ...)                                                                                     \
    TEST(name) {                                                                                             \
        static Case cases[] = {__VA_ARGS__};                                                                 \
        check_cases(cases, G_N_ELEMENTS(cases));                                                             \
    }

CASES(literals_and_precedence, {"1_000_000 + 1e6 # two", "2,000,000"}, {"-2^2 + 2^3^2 * 2^-1", "252"},
      {"10 - 2 - 3", "5"}, {"30s + 500 ms", "30.5 s"}, {"200/s * 50 ms", "10"},
      {"10 Gbit/s * 1 ms", "10 Mbit"}, {"1.5 GiB", "1.5 GiB"}, {"100/min(4, 5)", "25"}, {"'it\\'s'", "it's"},
      {"{a: 1, 'b c': [2, 3]}['b c'][-1]", "3"}, {"1 - 85%", "15%"}, {"50% * 2 s", "1 s"},
      {"50% * 50%", "25%"}, {"1 s / 4 s", "0.25"}, {"percent(1 / 4)", "25%"},
      {"(began + 90 s) - began", "90 s"}, {"began < began + 1 ms", "true"}, {"1 / inf", "0"},
      {"1 s / 0", "unmeasured (a time): division by zero"}, {"sqrt(-1)", "unmeasured*"},
      {"sqrt(2 s * 8 s)", "4 s"}, {"round(12.6 ms, 1 ms)", "13 ms"}, {"log(8, 2) + exp(0) + abs(-1)", "5"})

CASES(mistakes_have_a_place_and_a_remedy, {"50 ms + 3 MB", "n.md:3:7: cannot add a time and a size"},
      {"1 +\n  sped", "n.md:4:3: *did you mean \"speed\"?"}, {"speed.slow.wal", "n.md:3:12: *\"wall\"?"},
      {"speed.fsat", "*\"fast\"?"}, {"3 KB", "n.md:3:3: *kB*KiB*"}, {"5 m", "*min*ms*"},
      {"1 Mb/s", "*MB*Mbit*"}, {"200 / s", "n.md:3:7: nothing is named \"s\"*200/s"},
      {"amdhal(1, 2)", "n.md:3:1: *\"amdahl\"?"}, {"amdahl(0.5, facter=2)", "n.md:3:13: *\"factor\"?"},
      {"amdahl(0.5)", "*needs \"factor\""}, {"abs(1, 2)", "n.md:3:8: *only 1 argument"},
      {"abs(1, x=2)", "*twice"}, {"", "*expression ends"}, {"(1", "*expected \")\"*"}, {"[1,", "*ends"},
      {"{", "*a field*"}, {"p.", "*name of a field*"}, {"1 = 1", "*write ==*"},
      {"true && true", "*write \"and\""}, {"'a", "*no closing*"}, {"1 s < 2", "n.md:3:5: cannot compare*"},
      {"[1, 2] + [1, 2, 3]", "*2 items*3"}, {"[1][1]", "*counted from 0"},
      {"1 and true", "*expected a claim*"}, {"{a: 1, a: 2}", "*twice"}, {"began + began", "*cannot add*"},
      {"sqrt(1 s)", "*no unit*"}, {"1e999", "*too large*"}, {"max(1 s, 1 B)", "*cannot combine*"},
      {"round(1 s)", "*step*"}, {"(1 s)^12 * 1 B", "n.md:3:10: *more than 12*"},
      {"(1 s)^-12 / 1 s", "*more than 12*"}, {"(1 s)^13", "*more than 12*"},
      {"[0, 500] > 1 ms", "*cannot compare*"}, {"1 ms < [0, 500]", "*cannot compare*"})

CASES(claims_have_four_verdicts, {"0.1 + 0.2 == 0.3", "true"}, {"0.1 + 0.2 - 0.3 == 0", "true"},
      {"0.1 + 0.2 > 0.3", "false"}, {"1e14 + 1 > 1e14", "true"}, {"inf == inf", "true"},
      {"3 <= 4 <= 6", "true"}, {"3 <= 7 <= 6", "false"}, {"'a' != 'b' and not false", "true"},
      {"speed.fast.wall < speed.slow.wall / 2", "true"}, {"speed.slow.wall <= speed.slow.wall", "true"},
      {"speed.slow.wall - speed.fast.wall > 0", "true"},
      {"speed.slow.wall < speed['odd one'].wall", "inconclusive: the 95% interval*"},
      {"not speed.slow.wall < 1 s", "inconclusive*"}, {"speed.slow.wall < 1 s or true", "true"},
      {"few < 2 s", "true: no interval: 3 runs*"}, {"few * 2 < 2 s", "inconclusive: *both sides*3 runs*"},
      {"(few * 2).low", "unmeasured*3 runs*"}, {"false and lost > 1", "false"},
      {"true and lost > 1", "unmeasured*"}, {"all(speed.wall < 2 s)", "true"},
      {"any(speed.wall > 2 s)", "false"})

CASES(times_of_different_blocks_may_have_drifted,
      {"speed.slow.wall < one.wall", "inconclusive: *different blocks*"},
      {"100 * (one.wall / speed.slow.wall - 1) > 0", "inconclusive: *different blocks*"},
      {"one.wall / 1 ms > speed.slow.wall / 1 ms", "inconclusive*"},
      {"1 / one.wall < 1 / speed.slow.wall", "inconclusive*"},
      {"speed.fast.wall < one.wall", "true: *different blocks*"},
      {"one.wall / many == one.wall / many", "true"},
      {"crowded > many", "inconclusive: *other programs may have taken 60%*"},
      {"many / mean(crowded) < 1", "inconclusive: *other programs*"},
      {"1 / crowded.low < 1 / many", "inconclusive: *other programs*"},
      {"crowded > speed.fast.wall", "true: *different blocks*"},
      {"speed.slow.wall / speed.fast.wall > amdahl(share(p, 'parse'), inf)", "true"})

CASES(tables_and_summaries, {"rows(speed)", "3"}, {"rows(sweep.a)", "2"}, {"sweep.a.wall * 2", "2 s, 6 s"},
      {"one.wall.low < one.wall.high", "true"}, {"speed.wall[1] == speed.fast.wall", "true"},
      {"max(one.wall) == max(one.wall.runs)", "true: no interval*"},
      {"min(speed.wall) == speed.fast.wall", "true"}, {"median(many) == many", "true"},
      {"mean(many).low < 1 s < mean(many).high", "true"}, {"sum(gappy * 2)", "8 s"}, {"mean(gappy)", "2 s"},
      {"sum([1, lost])", "unmeasured*"}, {"sum([])", "unmeasured*"}, {"stddev([1, 3, 5])", "2"},
      {"percentile([5, 1, 3], 75)", "4"}, {"percentile([5, 1, 3], 75%)", "4"},
      {"percentile(many, 99).high > 1 s", "true"}, {"percentile(one.wall, 99).high", "unmeasured*needs 400"},
      {"percentile(many, 101)", "*between 0 and 100*"}, {"max([began, began + 1 s]) - began", "1 s"})

CASES(laws_and_profiles, {"amdahl(80%, 4)", "2.5"}, {"amdahl(0.75, inf)", "4"}, {"amdahl(1, inf)", "∞"},
      {"amdahl(0.5, [1, inf])", "1, 2"}, {"amdahl(85, 2)", "*between 0 and 1*"},
      {"amdahl(0.5, 0)", "*above 0*"}, {"little(rate=200/s, time=50 ms)", "10"},
      {"little(items=10, time=50 ms)", "200/s"}, {"little(items=1 MB, rate=1 GB/s)", "1 ms"},
      {"little(rate=200, time=1 s)", "n.md:3:13: *must be a rate*"}, {"little(items=1)", "*needs two*"},
      {"little(items=1, rate=1 MB/s)", "*same thing*"}, {"share(counted, 'parse')", "60%"},
      {"weight(counted, 'str*')", "600 ms"}, {"total(p)", "1 s"},
      {"56% < share(p, 'parse').low < 58%", "true"}, {"share(p, 'parse') == share(p, 'strlen')", "true"},
      {"share(p, 'main').low < 100%", "true"}, {"share(p, 'prase')", "unmeasured*did you mean \"parse\"?"},
      {"share(p, 'gone', missing=0) < 1%", "true"}, {"share(speed, 'x')", "*must be a profile*"})

CASES(stand_ins_find_mistakes_before_a_run, {"plan.slow.wall + 3 MB", "*cannot add a time and a size"},
      {"mean(plan.wall).high * 2", "pending (a time)*"}, {"plan.slow.misses.low", "pending*"},
      {"plan.slow.wal", "*\"wall\"?"}, {"plan.slwo", "*\"slow\"?"}, {"rows(plan)", "pending*"},
      {"share(planned, 'f')", "pending (a plain number)*"}, {"weight(planned, 'f')", "pending (a time)*"},
      {"share(soon, 'f') + 1 s", "*cannot add*"}, {"amdahl(soon, nope)", "*\"nope\"*"},
      {"true or nope", "*\"nope\"*"}, {"skipped.a[0] * 2 > skipped", "skipped*install valgrind"},
      {"skipped + lost", "unmeasured*no counters"}, {"max(lost, soon, skipped)", "pending*"},
      {"false and soon", "pending*"}, {"soon + 1 s - began", "pending*"})

TEST(a_slip_is_recognised_among_thousands_of_names) {
    g_autoptr(Scope) many = scope_new(NULL);
    for (int i = 0; i < 3000; i++) {
        g_autofree char *name = g_strdup_printf("run_%d_time", i);
        scope_set(many, name, value_number(i, UNIT_NONE));
    }
    static const char *const slips[] = {"run_2500_tiem", "run_2500_tme", "run_2500_timer", "run_2500_TIME"};
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(scope_find(many, slips[i], &error));
        assert_contains(error->message, "did you mean \"run_2500_time\"");
    }
}

TEST(size_and_nesting_are_limited) {
    static const char *const pieces[] = {"(", "[", "-", "1+", "2^", "not ", "abs(", "p."};
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        while (text->len < 60000)
            g_string_append(text, pieces[i]);
        g_autofree char *message = outcome(text->str);
        assert_contains(message, "operations deep");
    }
    g_autofree char *spaces = g_strnfill(70000, ' ');
    g_autofree char *message = outcome(spaces);
    assert_contains(message, "longer than");
}

static char *working(const char *text) {
    g_autoptr(Expression) expression = expression_parse(text, start, NULL);
    g_autoptr(Value) result = expression ? expression_evaluate(expression, scope, NULL) : NULL;
    if (!result)
        return NULL;
    GString *html = g_string_new(NULL);
    working_append(html, "x", expression, scope, result);
    return g_string_free(html, FALSE);
}

TEST(any_run_of_tokens_gives_a_value_or_a_located_error) {
    static const char *const words[] = {
        "1 ",  "0 ",   "2 s ", "inf ", "'a'", "speed", ".wall", ".low", "p", "soon", "lost", "began", "gappy",
        "few", "true", "[]",   "+",    "-",   "*",     "/",     "^",    "<", "==",   " or ", ","};
    Random random = {1};
    for (int round = 0; round < 20000; round++) {
        const Function *function = function_at(random_below(&random, 30));
        g_autoptr(GString) text = g_string_new(function ? function->name : "");
        g_string_append_c(text, '(');
        for (size_t left = 1 + random_below(&random, 4); left > 0; left--)
            g_string_append(text, words[random_below(&random, G_N_ELEMENTS(words))]);
        g_autofree char *html = working(g_string_append_c(text, ')')->str);
        g_autofree char *message = html ? NULL : outcome(text->str);
        assert_true(html || g_str_has_prefix(message, "n.md:3:"));
    }
}

TEST(a_claim_names_its_operands) {
    g_autoptr(Expression) claim =
        expression_parse("-1 s < one.wall < (few * 2) and rows(speed) > 1", start, NULL);
    g_autoptr(Value) operands = expression_operands(claim, scope);
    assert_int_equal(value_field_count(operands), 3);
    assert_near(value_get(operands, "one.wall")->quantity.number, 1.05, 1e-9);
    assert_near(value_get(operands, "(few * 2)")->quantity.number, 2, 1e-9);
}

TEST(the_working_shows_each_step_once) {
    static Case cases[] = {
        {"50 ms", "x =50\u00A0ms"},
        {"((1 + 2)) * 3 - (4 - 1) + (2 * 2)", "x =(1+2)×3−(4−1)+2×2 =10"},
        {"(-2)^2", "x =(−2)2 =4"},
        {"rows(speed) * 2", "x =rows(speed)×2 =3×2 =6"},
        {"amdahl(0.5 + 0.3, 4)", "x =1(1−(0.5+0.3))+0.5+0.34 =1(1−0.8)+0.84 =2.5"},
        {"little(items=10, rate=5/s)", "x =105/s =2\u00A0s"},
        {"'<b>'", "x =“&lt;b&gt;”"},
        {"group(speed, first_of_all = rows(), second_of_all = 2 * rows() + 1)",
         "x = group(speed, first_of_all = rows(), second_of_all = 2 * rows() + 1) =a table of 1 row"}};
    g_autoptr(GRegex) tag = g_regex_new("<[^>]*>", 0, 0, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *html = working(cases[i][0]);
        assert_new_string(g_regex_replace_literal(tag, html, -1, 0, "", 0, NULL), cases[i][1]);
    }
}

TEST(the_formula_shown_is_the_formula_computed) {
    static const char *const calls[] = {"amdahl(fraction, factor)",      "gustafson(fraction, n)",
                                        "parallel_fraction(speedup, n)", "karp_flatt(speedup, n)",
                                        "usl(alpha, beta, n)",           "bdp(rate, rtt)"};
    g_autoptr(Value) numbers = expression_value(
        "{fraction: 0.7, factor: 3, n: 4, speedup: 3.29, alpha: 0.1, beta: 0.01, rate: 8/s, rtt: 2 s}", start,
        scope, NULL);
    g_autoptr(Scope) given = scope_new(NULL);
    for (size_t i = 0; i < value_field_count(numbers); i++)
        scope_set(given, value_field(numbers, i)->name, value_ref(value_field(numbers, i)->value));
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autofree char *name = g_strndup(calls[i], strcspn(calls[i], "("));
        g_autoptr(Value) shown = expression_value(function_find(name, NULL)->formulas[0], start, given, NULL);
        g_autoptr(Value) computed = expression_value(calls[i], start, given, NULL);
        assert_near(shown->quantity.number, computed->quantity.number, 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(literals_and_precedence),
        cmocka_unit_test(mistakes_have_a_place_and_a_remedy),
        cmocka_unit_test(claims_have_four_verdicts),
        cmocka_unit_test(times_of_different_blocks_may_have_drifted),
        cmocka_unit_test(tables_and_summaries),
        cmocka_unit_test(laws_and_profiles),
        cmocka_unit_test(stand_ins_find_mistakes_before_a_run),
        cmocka_unit_test(a_slip_is_recognised_among_thousands_of_names),
        cmocka_unit_test(size_and_nesting_are_limited),
        cmocka_unit_test(any_run_of_tokens_gives_a_value_or_a_located_error),
        cmocka_unit_test(a_claim_names_its_operands),
        cmocka_unit_test(the_working_shows_each_step_once),
        cmocka_unit_test(the_formula_shown_is_the_formula_computed),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
