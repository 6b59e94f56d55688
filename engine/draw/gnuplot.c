#include "draw/gnuplot.h"

#include "draw/chart_frame.h"
#include "draw/chart_text.h"
#include "os/clock.h"
#include "os/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { DRAW_TIMEOUT_S = 60, LARGEST_FIGURE_BYTES = 16 << 20 };

/* A script must be a file, since gnuplot carries on after an error in a pipe. It is one in memory. */
#define SCRIPT_PATH "/dev/fd/59"
G_STATIC_ASSERT(PROCESS_CHANNEL_FD == 59);

/* Printed after each plot. No label can imitate it, because gnuplot escapes "<". */
#define PLOT_END "<!--end-->"

/* Runs gnuplot with ARGV, in which SCRIPT_PATH stands for SCRIPT. */
static bool run(const char *const *argv, const char *script, Command command, int64_t deadline_ns, Exit *exit,
                GError **error) {
    g_auto(Fd) file = memfd_create("script", MFD_CLOEXEC);
    if (file < 0 || write(file, script, strlen(script)) != (ssize_t)strlen(script))
        return fail_errno(error, "cannot hand the script to gnuplot");
    g_auto(GStrv) environment = g_environ_setenv(
        command.environment ? g_strdupv((char **)command.environment) : g_get_environ(), "LC_ALL", "C", TRUE);
    environment = g_environ_setenv(environment, "GNUTERM", "unknown", TRUE);
    command.argv = argv;
    command.environment = (const char *const *)environment;
    command.channel_fd = file;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Process) process = process_new(&command, &cause);
    if (!process)
        return fail(error, "%s; charts need it (on Debian and Ubuntu: sudo apt install gnuplot-nox)",
                    cause->message);
    process_start(process);
    return process_wait(process, deadline_ns, exit, &cause) || fail(error, "gnuplot %s", cause->message);
}

/* Explains a failure from gnuplot's last complaint, which reads `"FILE" line 3: what`. */
static bool fail_as_gnuplot_did(Capture *capture, const Exit *exit, Place place, GError **error) {
    const GString *messages = capture ? capture_stream(capture, STDERR_FILENO) : NULL;
    const char *prefix = "\"" SCRIPT_PATH "\" line ";
    const char *complaint = messages ? g_strrstr(messages->str, prefix) : NULL;
    if (!complaint || exit->signal) {
        g_autoptr(GError) cause = NULL;
        return fail_at(error, place, "gnuplot %s",
                       exit_check(exit, &cause) ? "drew nothing" : cause->message);
    }
    char *what;
    int line = (int)strtol(complaint + strlen(prefix), &what, 10);
    what += strspn(what, ": ");
    g_autofree char *message = g_utf8_make_valid(what, (gssize)strcspn(what, "\n"));
    return fail_at(error, (Place){place.file, place.line + MAX(line, 1) - 1, 1}, "gnuplot: %s", message);
}

/* Returns how many of PLOTS are settled: all up to the first that fails, and that one. */
static size_t draw_until_failure(Plot *plots, size_t count, GError **error) {
    g_autoptr(GString) script = g_string_new("set print '-'\n");
    /* gnuplot writes its standard output a line at a time, and a named file in blocks. */
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(script,
                               "set output '/dev/stdout'\n%s\nunset output\nprint '" PLOT_END "'\nreset\n",
                               plots[i].script);
    g_autoptr(Capture) capture = capture_new(CAPTURE_PIPE, error);
    Exit exit = {0};
    if (!capture || !run((const char *[]){"gnuplot", "-d", SCRIPT_PATH, NULL}, script->str,
                         (Command){.capture = capture}, clock_after_ns(DRAW_TIMEOUT_S), &exit, error))
        return 0;
    const GString *output = capture_stream(capture, STDOUT_FILENO);
    if (!output && count > 1)
        return draw_until_failure(plots, count / 2, error);
    const char *rest = output ? output->str : "";
    for (size_t i = 0; i < count; i++) {
        const char *end = strstr(rest, PLOT_END "\n");
        if (!end || end == rest) {
            fail_as_gnuplot_did(capture, &exit, (Place){0}, &plots[i].error);
            return i + 1;
        }
        plots[i].svg = g_strndup(rest, end - rest);
        rest = end + strlen(PLOT_END "\n");
    }
    return count;
}

void gnuplot_draw(Plot *plots, size_t count) {
    g_autoptr(GError) error = NULL;
    size_t done = 0;
    while (done < count && !error)
        done += draw_until_failure(plots + done, count - done, &error);
    for (; done < count; done++)
        plots[done].error = g_error_copy(error);
}

static bool check_keeps_output(const char *script, Place place, GError **error) {
    g_autoptr(GRegex) setting =
        g_regex_new("^(?:[^#'\"\\n]*[;{])?[ \\t]*\\Kset?[ \\t]+(?:t|te|ter|term|termi\\w*|o|ou|out\\w*)\\b",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start;
    if (!g_regex_match(setting, script, 0, &match) || !g_match_info_fetch_pos(match, 0, &start, NULL))
        return true;
    return fail_at(error, place_advance(place, script, start),
                   "the terminal and the output are set for you, so that the figure reaches the page; "
                   "remove this command");
}

/* Each plot outside a multiplot is a document of its own. As on a screen, the last one stays. */
static char *read_last_figure(const char *path, Place place, GError **error) {
    g_autoptr(GBytes) bytes = file_read(path, LARGEST_FIGURE_BYTES, error);
    const char *figure = bytes ? g_strrstr(g_bytes_get_data(bytes, NULL), "<?xml") : NULL;
    if (figure && strstr(figure, "</svg>"))
        return g_strdup(figure);
    fail(error, figure
                    ? "gnuplot could not finish the figure; is the disk full?"
                    : "the script drew nothing; end it with a plot command, such as: plot $NAME using 1:2");
    error_locate(error, place);
    return NULL;
}

static char *run_in(const char *scratch, const char *prelude, const char *script, Place place,
                    const Command *command, int64_t deadline_ns, GError **error) {
    g_autofree char *setup_path = g_build_filename(scratch, "setup.gp", NULL);
    g_autofree char *figure_path = g_build_filename(scratch, "figure.svg", NULL);
    g_autoptr(GString) setup = g_string_new(NULL);
    chart_append_style(setup, CHART_HEIGHT_PX);
    g_string_append(setup, "set output ");
    chart_append_string(setup, figure_path);
    g_string_append_printf(setup, "\n%s\n", prelude ? prelude : "");
    const char *argv[] = {"gnuplot", "-d", setup_path, SCRIPT_PATH, "-e", "unset multiplot", NULL};
    Exit exit = {0};
    if (!file_create(setup_path, setup->str, setup->len, error) ||
        !run(argv, script, *command, deadline_ns, &exit, error))
        return NULL;
    if (exit.status == 0)
        return read_last_figure(figure_path, place, error);
    fail_as_gnuplot_did(command->capture, &exit, place, error);
    return NULL;
}

char *gnuplot_run(const char *prelude, const char *script, Place place, const Command *command,
                  int64_t deadline_ns, GError **error) {
    if (!check_keeps_output(script, place, error))
        return NULL;
    g_autofree char *scratch = g_dir_make_tmp("perfnote-gnuplot-XXXXXX", error);
    if (!scratch)
        return NULL;
    char *svg = run_in(scratch, prelude, script, place, command, deadline_ns, error);
    tree_remove(scratch, NULL);
    return svg;
}
