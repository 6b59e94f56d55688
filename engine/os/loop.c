#include "os/loop.h"

#include "os/clock.h"
#include "os/task.h"

#include <glib-unix.h>
#include <signal.h>

static volatile sig_atomic_t interrupted;
static GMainContext *context_to_wake;

static void note_interrupt(int signal_number) {
    (void)signal_number;
    interrupted = true;
    g_main_context_wakeup(context_to_wake); // NOLINT(bugprone-signal-handler): one write to an eventfd
}

void loop_catch_interrupts(void) {
    context_to_wake = g_main_context_default();
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
}

bool loop_interrupted(void) {
    return interrupted;
}

void loop_acknowledge_interrupt(void) {
    interrupted = false;
}

static gboolean only_wake(GSource *source, GSourceFunc callback, void *data) {
    (void)callback, (void)data;
    g_source_set_ready_time(source, -1);
    return G_SOURCE_CONTINUE;
}

typedef struct {
    const bool *done, *also_done;
    int64_t deadline_ns;
} Wait;

static bool is_over(const void *data) {
    const Wait *wait = data;
    return *wait->done || *wait->also_done || interrupted || clock_now_ns() >= wait->deadline_ns;
}

WaitEnd loop_wait(const bool *done, int64_t deadline_ns) {
    return loop_wait_either(done, done, deadline_ns);
}

WaitEnd loop_wait_either(const bool *done, const bool *also_done, int64_t deadline_ns) {
    static GSourceFuncs alarm_functions = {.dispatch = only_wake};
    g_autoptr(GSource) alarm = g_source_new(&alarm_functions, sizeof(GSource));
    if (deadline_ns < INT64_MAX)
        g_source_set_ready_time(alarm, deadline_ns / 1000 + 1);
    g_source_attach(alarm, NULL);
    Wait wait = {done, also_done, deadline_ns};
    bool in_task = task_wait(is_over, &wait);
    while (!in_task && !is_over(&wait)) {
        g_main_context_iteration(NULL, TRUE);
        tasks_resume();
    }
    g_source_destroy(alarm);
    if (*done || *also_done)
        return WAIT_DONE;
    return interrupted ? WAIT_INTERRUPTED : task_is_stopped() ? WAIT_STOPPED : WAIT_TIMED_OUT;
}

struct Watch {
    GSource source;
    bool (*readable)(void *data);
    void *data;
};

static gboolean dispatch_watch(GSource *source, GSourceFunc callback, void *data) {
    (void)callback, (void)data;
    Watch *watch = (Watch *)source;
    return watch->readable(watch->data);
}

Watch *watch_new(int fd, bool (*readable)(void *data), void *data) {
    static GSourceFuncs functions = {.dispatch = dispatch_watch};
    Watch *watch = (Watch *)g_source_new(&functions, sizeof *watch);
    watch->readable = readable;
    watch->data = data;
    /* Or else GLib would take it out of the poll and put it back at each dispatch, with a write each time. */
    g_source_set_can_recurse(&watch->source, TRUE);
    g_source_add_unix_fd(&watch->source, fd, G_IO_IN | G_IO_HUP | G_IO_ERR);
    g_source_attach(&watch->source, NULL);
    return watch;
}

void watch_free(Watch *watch) {
    g_source_destroy(&watch->source);
    g_source_unref(&watch->source);
}
