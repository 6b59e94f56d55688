#include "test.h"

#include "os/clock.h"
#include "os/command_line.h"
#include "os/process.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static Exit run_line(const char *line, Capture *capture, double timeout_s, GError **error) {
    g_auto(GStrv) argv = command_line_argv(line, NULL, NULL);
    g_autoptr(Process) process = process_new(&(Command){(const char **)argv, .capture = capture}, error);
    assert_non_null(process);
    process_start(process);
    Exit exit = {.status = -1};
    process_wait(process, clock_after_ns(timeout_s), &exit, error);
    return exit;
}

TEST(streams_and_status_are_kept_apart) {
    g_autoptr(Capture) capture = capture_new(CAPTURE_TERMINAL, NULL);
    Exit exit = run_line("test -t 1 && echo out; echo err >&2; cat; exit 3", capture, 60, NULL);
    assert_int_equal(exit.status, 3);
    assert_string_equal(capture_stream(capture, STDOUT_FILENO)->str, "out\n");
    assert_new_string(capture_transcript(capture), "out\nerr\n");
}

TEST(a_signal_is_named) {
    g_autoptr(GError) error = NULL;
    Exit exit = run_line("kill -SEGV $$", NULL, 60, NULL);
    assert_false(exit_check(&exit, &error));
    assert_contains(error->message, "SIGSEGV");
}

TEST(a_daemon_ends_with_its_command) {
    g_autoptr(Capture) capture = capture_new(CAPTURE_PIPE, NULL);
    assert_int_equal(run_line("setsid sleep 600 & echo $!", capture, 60, NULL).status, 0);
    int daemon = (int)strtol(capture_stream(capture, STDOUT_FILENO)->str, NULL, 10);
    assert_true(daemon > 1);
    assert_int_equal(kill(daemon, 0), -1);
}

TEST(an_endless_writer_times_out) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Capture) capture = capture_new(CAPTURE_PIPE, NULL);
    run_line("yes", capture, 0.3, &error);
    assert_string_equal(error->message, "timed out");
    g_autofree char *transcript = capture_transcript(capture);
    assert_contains(transcript, "of output left out");
    assert_true(strlen(transcript) < 70000);
}

TEST(peak_memory_is_the_commands_own) {
    enum { BALLAST = 100 << 20 };
    g_autofree char *ballast = g_strnfill(BALLAST, 'x');
    assert_in_range(run_line("true", NULL, 60, NULL).usage.ru_maxrss, 1, 2048);
    assert_int_equal(ballast[BALLAST - 1], 'x');
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_and_status_are_kept_apart), cmocka_unit_test(a_signal_is_named),
        cmocka_unit_test(a_daemon_ends_with_its_command),    cmocka_unit_test(an_endless_writer_times_out),
        cmocka_unit_test(peak_memory_is_the_commands_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
