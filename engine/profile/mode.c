#include "profile/mode.h"

#include "base/suggest.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/task.h"

#include <sys/syscall.h>
#include <unistd.h>

/* The row NAME stands for the ProfileMode mode_NAME. */
// clang-format off
#define MODES(ROW) \
    ROW(cpu) \
    ROW(offcpu) \
    ROW(wall) \
    ROW(heap) \
    ROW(locks)
// clang-format on

#define DECLARATION(name) extern const ProfileMode mode_##name;
#define ADDRESS(name) &mode_##name,
#define NAME(name) #name,

MODES(DECLARATION)
const ProfileMode *const profile_modes[] = {MODES(ADDRESS) NULL};
const char *const profile_mode_names[] = {MODES(NAME) NULL};

const ProfileMode *profile_mode_find(const char *name, GError **error) {
    g_auto(Suggester) names = suggester_for(name);
    for (const ProfileMode *const *mode = profile_modes; *mode; mode++) {
        if (g_str_equal((*mode)->name, name))
            return *mode;
        suggester_offer(&names, (*mode)->name);
    }
    fail(error, "there is no mode \"%s\"%s", name, suggester_hint(&names));
    return NULL;
}

bool profile_mode_takes(const ProfileMode *mode, const char *name) {
    return mode->options && g_strv_contains(mode->options, name);
}

static bool run(const ProfileJob *job, Process *process, ProfileEnd *end, GError **error) {
    if (job->before_start)
        job->before_start(process, job->data);
    int64_t start_ns = clock_now_ns();
    process_start(process);
    bool ended = process_wait(process, job->deadline_ns, &end->exit, error);
    end->stopped = !ended && (task_is_stopped() || (job->interrupt_stops && loop_interrupted()));
    if (end->stopped) {
        g_clear_error(error);
        end->exit.wall_s = clock_since_s(start_ns);
    }
    if (job->after_end)
        job->after_end(job->data);
    return ended || end->stopped;
}

static Value *observe(const ProfileJob *job, void *state, char **environment, ProfileEnd *end,
                      GError **error) {
    Command command = job->command;
    command.environment = (const char **)environment;
    g_autoptr(Process) process = process_new(&command, error);
    if (!process)
        return NULL;
    end->refused = job->mode->start && !job->mode->start(state, process, error);
    if (end->refused || !run(job, process, end, error))
        return NULL;
    Value *value = job->mode->finish(state, error);
    end->refused = !value;
    return value;
}

static bool note_end(void *ended) {
    *(bool *)ended = true;
    return false;
}

/* PID_FD, unless it is -1, becomes readable when the process ends. */
static bool wait_out(const ProfileJob *job, int pid_fd, ProfileEnd *end, GError **error) {
    int64_t start_ns = clock_now_ns(), until_ns = clock_after_ns(job->duration_s);
    if (job->before_start)
        job->before_start(NULL, job->data);
    bool ended = false;
    Watch *watch = pid_fd < 0 ? NULL : watch_new(pid_fd, note_end, &ended);
    WaitEnd how = loop_wait(&ended, MIN(until_ns, job->deadline_ns));
    g_clear_pointer(&watch, watch_free);
    end->exit.wall_s = clock_since_s(start_ns);
    if (job->after_end)
        job->after_end(job->data);
    return how == WAIT_STOPPED || (how == WAIT_TIMED_OUT && until_ns <= job->deadline_ns) ||
           wait_check(how, error);
}

static Value *observe_running(const ProfileJob *job, void *state, ProfileEnd *end, GError **error) {
    Target target = job->settings.target;
    g_auto(Fd) pid_fd = target.kind == TARGET_RUNNING ? (int)syscall(SYS_pidfd_open, target.pid, 0) : -1;
    if (target.kind == TARGET_RUNNING && pid_fd < 0) {
        fail(error, "no process with the id %d is running", target.pid);
        return NULL;
    }
    end->refused = !job->mode->start(state, NULL, error);
    if (end->refused || !wait_out(job, pid_fd, end, error))
        return NULL;
    Value *value = job->mode->finish(state, error);
    end->refused = !value;
    return value;
}

Value *profile_command(const ProfileJob *job, ProfileEnd *end, GError **error) {
    const char *const *given = job->command.environment;
    g_auto(GStrv) environment = given ? g_strdupv((char **)given) : g_get_environ();
    void *state = job->mode->prepare(&job->settings, &environment, error);
    *end = (ProfileEnd){.refused = !state};
    if (!state)
        return NULL;
    Value *value = job->command.argv ? observe(job, state, environment, end, error)
                                     : observe_running(job, state, end, error);
    job->mode->free(state);
    return value;
}
