#include "cli/progress.h"

#include "base/text.h"
#include "cli/flags.h"
#include "cli/status.h"
#include "model/format.h"
#include "os/clock.h"
#include "os/loop.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* The live line is drawn seldom, because each drawing takes a little from what is being measured. */
enum { REDRAW_MS = 250, BAR_WIDTH = 20, END_LINES = 10, LONGEST_LINE = 400 };

static struct {
    const Plan *plan;
    size_t passed;        /* blocks of any kind */
    size_t number, count; /* among executing blocks */
    char *heading;        /* of the block that is executing, or NULL */
    int64_t start_ns;
    double fraction_done, expected_s; /* 0 until the block says how far it is */
    guint timer;
    bool drawn;
} shown;

static void erase_live_line(void) {
    if (shown.drawn)
        fputs("\r\033[K", stderr);
    shown.drawn = false;
}

static void append_clock(GString *line, double seconds) {
    g_string_append_printf(line, "  %d:%02d", (int)seconds / 60, (int)seconds % 60);
}

static void append_bar(GString *line, double elapsed_s) {
    g_string_append(line, "  [");
    for (int cell = 0; cell < BAR_WIDTH; cell++)
        g_string_append_c(line, cell + 1 <= shown.fraction_done * BAR_WIDTH ? '#' : '-');
    g_string_append_c(line, ']');
    if (shown.expected_s > elapsed_s) {
        append_clock(line, shown.expected_s - elapsed_s + 1);
        g_string_append(line, " left");
    }
}

static gboolean draw_live_line(void *unused) {
    (void)unused;
    if (!shown.heading)
        return G_SOURCE_CONTINUE;
    double elapsed_s = clock_since_s(shown.start_ns);
    g_autoptr(GString) line = g_string_new(shown.heading);
    append_clock(line, elapsed_s);
    if (shown.fraction_done > 0)
        append_bar(line, elapsed_s);
    /* A line that wraps cannot be erased. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", (window.ws_col ?: 80) - 1, line->str);
    shown.drawn = true;
    return G_SOURCE_CONTINUE;
}

static bool executes(size_t index) {
    return plan_block(shown.plan, index)->kind->role == ROLE_EXECUTES;
}

static void begin(const Block *block) {
    while (shown.passed <= block->index)
        shown.number += executes(shown.passed++);
    g_autofree char *title = block_title(block);
    shown.heading = g_strdup_printf("[%zu/%zu] %-24s", shown.number, shown.count, title);
    shown.start_ns = clock_now_ns();
    shown.fraction_done = shown.expected_s = 0;
    if (flags.announce)
        say_line("%s  started", shown.heading);
}

static void advance(double fraction_done) {
    shown.fraction_done = fraction_done;
    shown.expected_s = fraction_done > 0 ? clock_since_s(shown.start_ns) / fraction_done : 0;
}

/* A compiler's first error matters most, and a script's last words. */
static void say_excerpt(const char *output) {
    g_autofree char *excerpt = text_excerpt(output, END_LINES);
    g_auto(GStrv) lines = g_strsplit(excerpt, "\n", -1);
    for (char **line = lines; *line; line++)
        say_line("%.*s", LONGEST_LINE, *line);
}

static void end(const Block *block, const Result *result, const char *remark) {
    (void)block;
    static const char *const endings[] = {[RESULT_DONE] = "",
                                          [RESULT_FAILED] = "failed after ",
                                          [RESULT_SKIPPED] = "skipped: ",
                                          [RESULT_NOT_RUN] = "not run: "};
    bool executed = result->state == RESULT_DONE || result->state == RESULT_FAILED;
    g_autofree char *duration = format_number(result->duration_s, UNIT_SECONDS);
    erase_live_line();
    if (executed || !loop_interrupted())
        say_line("%s  %s%s%s%s", shown.heading, endings[result->state], executed ? duration : result->message,
                 executed && remark ? ", " : "", executed && remark ? remark : "");
    if (result->state == RESULT_FAILED && result->output)
        say_excerpt(result->output);
    g_clear_pointer(&shown.heading, g_free);
}

static void warn(const char *message) {
    erase_live_line();
    say("warning: %s", message);
}

const Progress *progress_start(const Plan *plan) {
    static const Progress progress = {begin, advance, end, warn};
    shown.plan = plan;
    shown.passed = shown.number = shown.count = 0;
    for (size_t i = 0; i < plan->blocks->len; i++)
        shown.count += executes(i);
    if (isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0)
        shown.timer = g_timeout_add(REDRAW_MS, draw_live_line, NULL);
    return &progress;
}

void progress_stop(void) {
    g_clear_handle_id(&shown.timer, g_source_remove);
}
