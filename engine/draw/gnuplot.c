/* gnuplot takes twenty times as long to start as to draw, so one process draws figure after figure. It reads
 * its orders from a FIFO as it would a script file, which makes it exit at the first error, and it answers on
 * a second FIFO when a figure is whole. */
#include "draw/gnuplot.h"

#include "draw/chart_frame.h"
#include "draw/chart_text.h"
#include "os/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FIGURE_BYTES = 16 << 20 };

/* The script is a file in memory, so that gnuplot's messages name no temporary folder. */
#define SCRIPT_PATH "/dev/fd/59"
G_STATIC_ASSERT(PROCESS_CHANNEL_FD == 59);

struct Gnuplot {
    char *scratch; /* NULL while it is not running */
    char **environment;
    Fd script, orders, answers;
    Watch *watch;
    Capture *capture;
    Process *process;
    bool answered;
};

Gnuplot *gnuplot_new(void) {
    Gnuplot *gnuplot = g_new(Gnuplot, 1);
    *gnuplot = (Gnuplot){.script = -1, .orders = -1, .answers = -1};
    return gnuplot;
}

static void stop(Gnuplot *gnuplot) {
    g_clear_pointer(&gnuplot->process, process_free);
    g_clear_pointer(&gnuplot->capture, capture_free);
    g_clear_pointer(&gnuplot->watch, watch_free);
    g_clear_pointer(&gnuplot->environment, g_strfreev);
    fd_clear(&gnuplot->script);
    fd_clear(&gnuplot->orders);
    fd_clear(&gnuplot->answers);
    if (gnuplot->scratch)
        tree_remove(gnuplot->scratch, NULL);
    g_clear_pointer(&gnuplot->scratch, g_free);
}

void gnuplot_free(Gnuplot *gnuplot) {
    stop(gnuplot);
    g_free(gnuplot);
}

static char *scratch_path(const Gnuplot *gnuplot, const char *name) {
    return g_build_filename(gnuplot->scratch, name, NULL);
}

/* Open at both ends, so that opening never waits and reading never ends. */
static Fd open_fifo(const Gnuplot *gnuplot, const char *name) {
    g_autofree char *path = scratch_path(gnuplot, name);
    return mkfifo(path, 0600) == 0 ? open(path, O_RDWR | O_CLOEXEC) : -1;
}

static bool take_answer(void *data) {
    Gnuplot *gnuplot = data;
    char answer[8];
    gnuplot->answered = read(gnuplot->answers, answer, sizeof answer) > 0;
    return true;
}

static bool start(Gnuplot *gnuplot, char **environment, GError **error) {
    stop(gnuplot);
    if (!(gnuplot->scratch = g_dir_make_tmp("perfnote-gnuplot-XXXXXX", error)) ||
        !(gnuplot->capture = capture_new(CAPTURE_PIPE, error)))
        return false;
    if ((gnuplot->script = memfd_create("script", MFD_CLOEXEC)) < 0 ||
        (gnuplot->orders = open_fifo(gnuplot, "orders")) < 0 ||
        (gnuplot->answers = open_fifo(gnuplot, "answers")) < 0)
        return fail_errno(error, "cannot prepare to talk to gnuplot");
    gnuplot->watch = watch_new(gnuplot->answers, take_answer, gnuplot);
    gnuplot->environment = g_strdupv(environment);
    g_autofree char *orders = scratch_path(gnuplot, "orders");
    Command command = {(const char *[]){"gnuplot", "-d", orders, NULL}, (const char **)environment,
                       .capture = gnuplot->capture, .channel_fd = gnuplot->script};
    g_autoptr(GError) cause = NULL;
    if (!(gnuplot->process = process_new(&command, &cause)))
        return fail(error, "%s; charts need it (on Debian and Ubuntu: sudo apt install gnuplot-nox)",
                    cause->message);
    process_start(gnuplot->process);
    return true;
}

static bool make_ready(Gnuplot *gnuplot, const char *const *wanted, GError **error) {
    g_auto(GStrv) environment =
        g_environ_setenv(wanted ? g_strdupv((char **)wanted) : g_get_environ(), "LC_ALL", "C.UTF-8", TRUE);
    environment = g_environ_setenv(environment, "GNUTERM", "unknown", TRUE);
    return (gnuplot->process && !*process_ended(gnuplot->process) &&
            g_strv_equal((const char **)environment, (const char **)gnuplot->environment)) ||
           start(gnuplot, environment, error);
}

/* Explains a failure from gnuplot's last complaint, which reads `"FILE" line 3: what`. */
static bool fail_as_gnuplot_did(Capture *capture, const Exit *exit, Place place, GError **error) {
    const GString *messages = capture_stream(capture, STDERR_FILENO);
    const char *prefix = "\"" SCRIPT_PATH "\" line ";
    const char *complaint = messages ? g_strrstr(messages->str, prefix) : NULL;
    if (!complaint || exit->signal) {
        g_autoptr(GError) cause = NULL;
        return fail_at(error, place, "%s", exit_check(exit, &cause) ? "drew nothing" : cause->message);
    }
    char *what;
    int line = (int)strtol(complaint + strlen(prefix), &what, 10);
    what += strspn(what, ": ");
    g_autofree char *message = g_utf8_make_valid(what, (gssize)strcspn(what, "\n"));
    return fail_at(error, (Place){place.file, place.line + MAX(line, 1) - 1, 1}, "failed: %s", message);
}

/* Each plot outside a multiplot is a document of its own. As on a screen, the last one stays. */
static char *read_last_figure(const char *path, Place place, GError **error) {
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > LARGEST_FIGURE_BYTES) {
        fail_at(error, place, "drew a figure larger than %d MiB; plot fewer points",
                LARGEST_FIGURE_BYTES >> 20);
        return NULL;
    }
    g_autoptr(GBytes) bytes = file_read(path, LARGEST_FIGURE_BYTES, error);
    const char *figure = bytes ? g_strrstr(g_bytes_get_data(bytes, NULL), "<?xml") : NULL;
    if (figure && strstr(figure, "</svg>"))
        return g_strdup(figure);
    fail(error, figure ? "could not finish the figure; is the disk full?"
                       : "drew nothing; end the script with a plot command, such as: plot $NAME using 1:2");
    error_locate(error, place);
    return NULL;
}

static void append_order(GString *orders, const char *command, const char *path) {
    g_string_append_printf(orders, "%s ", command);
    chart_append_string(orders, path);
    g_string_append_c(orders, '\n');
}

/* The last line of orders undoes what a script may set and `reset session` leaves. */
static bool send_orders(Gnuplot *gnuplot, const char *folder, const char *setup, const char *script,
                        GError **error) {
    g_autofree char *setup_path = scratch_path(gnuplot, "setup.gp");
    g_autofree char *figure = scratch_path(gnuplot, "figure.svg");
    g_autofree char *answers = scratch_path(gnuplot, "answers");
    g_autoptr(GString) orders = g_string_new(NULL);
    append_order(orders, "cd", folder ?: gnuplot->scratch);
    if (setup)
        append_order(orders, "load", setup_path);
    append_order(orders, "set output", figure);
    g_string_append(orders, "load '" SCRIPT_PATH "'\nunset multiplot; unset table; unset output\n");
    append_order(orders, "set print", answers);
    g_string_append(
        orders, "print 1; set print\nreset session\nunset decimalsign; set overflow float; unset loadpath\n");
    /* Written anew, since ext4 makes a file that is cut short wait for the disk. */
    unlink(setup_path);
    unlink(figure);
    if (setup && !file_create(setup_path, setup, strlen(setup), error))
        return false;
    return (ftruncate(gnuplot->script, 0) == 0 &&
            pwrite(gnuplot->script, script, strlen(script), 0) == (ssize_t)strlen(script) &&
            write(gnuplot->orders, orders->str, orders->len) == (ssize_t)orders->len) ||
           fail_errno(error, "could not be given its script");
}

/* An error says what gnuplot did, and leaves the subject to the caller. */
static char *draw(Gnuplot *gnuplot, const char *setup, const GnuplotScript *script, GError **error) {
    capture_reset(gnuplot->capture);
    gnuplot->answered = false;
    if (!send_orders(gnuplot, script->folder, setup, script->text, error))
        return NULL;
    loop_wait_either(&gnuplot->answered, process_ended(gnuplot->process), script->deadline_ns);
    g_autofree char *figure = scratch_path(gnuplot, "figure.svg");
    if (gnuplot->answered)
        return read_last_figure(figure, script->place, error);
    Exit exit;
    if (process_wait(gnuplot->process, script->deadline_ns, &exit, error))
        fail_as_gnuplot_did(gnuplot->capture, &exit, script->place, error);
    stop(gnuplot);
    return NULL;
}

char *gnuplot_draw(Gnuplot *gnuplot, const char *script, int64_t deadline_ns, GError **error) {
    if (!make_ready(gnuplot, NULL, error))
        return NULL;
    char *svg = draw(gnuplot, NULL, &(GnuplotScript){script, .deadline_ns = deadline_ns}, error);
    if (!svg)
        g_prefix_error(error, "gnuplot ");
    return svg;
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
                   "cannot set the terminal or the output, which bring the figure to the page; "
                   "remove this command");
}

char *gnuplot_run(Gnuplot *gnuplot, const GnuplotScript *script, GError **error) {
    if (!check_keeps_output(script->text, script->place, error) ||
        !make_ready(gnuplot, script->environment, error))
        return NULL;
    g_autoptr(GString) setup = g_string_new(NULL);
    chart_append_style(setup, CHART_HEIGHT_PX);
    g_string_append_printf(setup, "\n%s\n", script->prelude ?: "");
    return draw(gnuplot, setup->str, script, error);
}

char *gnuplot_transcript(Gnuplot *gnuplot) {
    return capture_transcript(gnuplot->capture);
}
