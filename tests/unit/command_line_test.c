/* Bash itself says what a line means. */
#include "test.h"

#include "os/command_line.h"

#include <stdbool.h>

static const char *const environment[] = {
    "PATH=/usr/bin:/bin", "n=4", "flags= -a  -b ", "empty=", "glob=/*", "quote=it's", "RANDOM=1", NULL};

static char *output_of(const char *const *argv) {
    char *output = NULL;
    assert_true(g_spawn_sync(NULL, (char **)argv, (char **)environment, G_SPAWN_SEARCH_PATH_FROM_ENVP, NULL,
                             NULL, &output, NULL, NULL, NULL));
    return output;
}

/* Returns whether WORDS needed a shell. */
static bool agrees_with_bash(const char *words) {
    g_autofree char *line = g_strconcat("printf '<%s>' ", words, NULL);
    g_auto(GStrv) argv = command_line_argv(line, environment, NULL);
    if (g_str_equal(argv[0], "bash"))
        return true;
    g_autofree char *expected = output_of((const char *[]){"bash", "-c", line, NULL});
    assert_new_string(output_of((const char **)argv), expected);
    return false;
}

TEST(plain_variables_need_no_shell) {
    static const char *const lines[] = {"$n",       "-j$n ${n}0", "a$flags\"b\"", "\"$flags\"",
                                        "$empty x", "\"$empty\"", "'$n | *'",     "\"it's $n; #\""};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        assert_false(agrees_with_bash(lines[i]));
}

TEST(anything_more_is_left_to_bash) {
    static const char *const lines[] = {"$glob", "$quote",  "$RANDOM", "$unset", "${n:-1}", "$((n))",
                                        "$1",    "$(true)", "$'a'",    "a | b",  "~",       "\"open"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        assert_true(agrees_with_bash(lines[i]));
}

TEST(random_lines_agree_with_bash) {
    static const char *const pieces[] = {"$n", "${n}", "$flags", "$empty", "\"",
                                         "'",  " ",    "x",      "=",      "\"$flags\""};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    size_t direct = 0;
    for (size_t i = 0; i < 200; i++) {
        g_autoptr(GString) words = g_string_new(NULL);
        for (size_t piece = 0; piece < 6; piece++)
            g_string_append(words, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        direct += !agrees_with_bash(words->str);
    }
    assert_true(direct > 40);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_variables_need_no_shell),
        cmocka_unit_test(anything_more_is_left_to_bash),
        cmocka_unit_test(random_lines_agree_with_bash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
