#include "test.h"

#include "os/clock.h"
#include "os/shell.h"

#include <signal.h>
#include <stdlib.h>

static Shell *new_shell(void) {
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C.UTF-8", TRUE);
    return shell_new("/", (const char **)environment);
}

/* The output, followed by "[STATUS at LINE]" if the script failed. */
static char *run(Shell *shell, const char *script) {
    ScriptEnd end;
    bool succeeded = shell_run(shell, script, clock_after_ns(60), &end, NULL);
    g_autofree char *output = capture_transcript(end.capture);
    return succeeded ? g_strdup(output) : g_strdup_printf("%s[%d at %d]", output, end.status, end.line);
}

TEST(scripts_end_as_under_errexit_and_pipefail) {
    static const char *const cases[][2] = {
        {"", ""},
        {"cat; read -r line || echo nothing", "nothing\n"},
        {"echo a\n\nfalse\necho b", "a\n[1 at 3]"},
        {"(exit 3) | cat\necho b", "[3 at 1]"},
        {"false || echo a; ! true; if false; then :; fi; echo b", "a\nb\n"},
        {"true\nfalse && true\n", "[1 at 0]"},
        {"for i in 1 2; do\necho $i\nfalse\ndone\necho b", "1\n[1 at 3]"},
        {"for i in 1 2; do echo $i; false; done | cat; echo b", "1\n[1 at 1]"},
        {"f() { false; echo a; }\ng() { f; echo b; }\ng\necho c", "[1 at 3]"},
        {"f() { return 4; }\nf\necho c", "[4 at 2]"},
        {"f() { false; echo a; }; f || true", "a\n"},
        {"(false; echo a)\necho b", "[1 at 1]"},
        {"true\nx=$(exit 5)\necho b", "[5 at 2]"},
        {"echo \"$(echo a; false)\"", "a\n"},
        {"eval 'false; echo a'\necho b", "[1 at 1]"},
        {"source <(echo 'false; echo a')\necho b", "[1 at 1]"},
        {"seq 1000000 | head -1\necho b", "1\nb\n"},
        {"seq 1000000 | head -1\nfalse\necho b", "1\n[1 at 2]"},
        {"seq 1000000 | head -1\n(false; echo a)\necho b", "1\n[1 at 2]"},
        {"seq 1000000 | head -1 | grep x\necho b", "[1 at 1]"},
        {"x=$(seq 1000000 | head -1); echo $x", "1\n"},
        {"(seq 1000000 | head -1); echo b", "1\nb\n"},
        {"f() { seq 1000000 | head -1; }; f; echo b", "1\nb\n"},
        {"f() { seq 1000000 | head -1; false; echo a; }; f; echo b", "1\n[1 at 1]"},
        {"for i in 1 2; do seq 1000000 | head -1; done; echo b", "1\n1\nb\n"},
        {"set +e\nfalse\necho $?", "1\n"},
        {"set +e\n(exit 2) | true\necho ${PIPESTATUS[*]}", "2 0\n"},
        {"set +e; false; set -e\nfalse\necho b", "[1 at 2]"},
        {"set -u; echo a", "a\n"},
        {"echo $# $LINENO\necho $LINENO", "0 1\n2\n"},
        {"echo 'naïve → 日本'; x=é; echo ${#x}", "naïve → 日本\n1\n"},
        {"cat <<END\n$((1 + 1))\nEND\n", "2\n"},
        {"exec 3>/dev/null 9>&3; IFS=1; echo a", "a\n"},
    };
    size_t wrong = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Shell) shell = new_shell();
        g_autofree char *first = run(shell, cases[i][0]);
        g_autofree char *next = run(shell, "echo next\nfalse\necho too far");
        if (!g_str_equal(first, cases[i][1]) || !g_str_equal(next, "next\n[1 at 2]")) {
            print_error("%s\n  gave: %s\n  and the next script: %s\n", cases[i][0], first, next);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

TEST(state_carries_on_past_a_failure) {
    g_autoptr(Shell) shell = new_shell();
    assert_new_string(
        run(shell, "cd /usr; export A=$'1\\n2'; b=2; declare -A c=([k]=3); f() { echo 4; }\nfalse"),
        "[1 at 2]");
    assert_new_string(run(shell, "echo $PWD $A $b ${c[k]} $(f)"), "/usr 1 2 2 3 4\n");
    Command command = shell_command(shell);
    assert_string_equal(command.folder, "/usr");
    assert_string_equal(g_environ_getenv((char **)command.environment, "A"), "1\n2");
    assert_null(g_environ_getenv((char **)command.environment, "b"));
}

TEST(tracing_shows_only_the_authors_commands) {
    g_autoptr(Shell) shell = new_shell();
    assert_new_string(run(shell, "set -x\n: a\nfalse"), "+++ : a\n+++ false\n[1 at 3]");
    assert_new_string(run(shell, ": b"), "+++ : b\n");
    assert_new_string(run(shell, "set +x"), "+++ set +x\n");
    assert_new_string(run(shell, ": c"), "");
}

TEST(exporting_everything_leaves_the_script_out) {
    g_autoptr(Shell) shell = new_shell();
    assert_new_string(run(shell, "set -a"), "");
    assert_new_string(run(shell, "a=1; printenv a; env | grep ^__perfnote || true"), "1\n");
}

TEST(a_syntax_error_names_its_line) {
    g_autoptr(Shell) shell = new_shell();
    g_autofree char *output = run(shell, "true\nif then\n");
    assert_contains(output, "line 2: syntax error");
    assert_contains(output, "[2 at ");
}

TEST(exit_fails_and_a_new_shell_follows) {
    g_autoptr(Shell) shell = new_shell();
    g_autoptr(GError) error = NULL;
    ScriptEnd end;
    assert_false(shell_run(shell, "echo a; exit 0", clock_after_ns(60), &end, &error));
    assert_contains(error->message, "ended the shell, with status 0");
    assert_new_string(capture_transcript(end.capture), "a\n");
    assert_new_string(run(shell, "echo b"), "b\n");
}

TEST(a_timeout_ends_background_jobs) {
    g_autoptr(Shell) shell = new_shell();
    g_autofree char *job = run(shell, "sleep 600 & echo $!");
    g_autoptr(GError) error = NULL;
    ScriptEnd end;
    assert_false(shell_run(shell, "wait", clock_after_ns(0.05), &end, &error));
    assert_string_equal(error->message, "timed out");
    assert_int_equal(kill((pid_t)strtol(job, NULL, 10), 0), -1);
}

TEST(a_large_script_arrives_whole) {
    g_autoptr(Shell) shell = new_shell();
    g_autoptr(GString) script = g_string_new("x=");
    for (int i = 0; i < 500000; i++)
        g_string_append(script, "é");
    assert_new_string(run(shell, g_string_append(script, "\necho ${#x}")->str), "500000\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scripts_end_as_under_errexit_and_pipefail),
        cmocka_unit_test(state_carries_on_past_a_failure),
        cmocka_unit_test(tracing_shows_only_the_authors_commands),
        cmocka_unit_test(exporting_everything_leaves_the_script_out),
        cmocka_unit_test(a_syntax_error_names_its_line),
        cmocka_unit_test(exit_fails_and_a_new_shell_follows),
        cmocka_unit_test(a_timeout_ends_background_jobs),
        cmocka_unit_test(a_large_script_arrives_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
