#include "os/process.h"

#include "helpers/launcher.h"
#include "os/clock.h"
#include "os/lineage.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

G_STATIC_ASSERT((int)PROCESS_CHANNEL_FD == (int)LAUNCHER_CHANNEL_FD);

struct Process {
    char *name;
    pid_t launcher;
    int socket;
    Watch *watch;
    bool ended;
    LauncherReport report;
};

static char *installed_path(const char *part, const char *name) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    if (g_str_has_suffix(folder, "/libexec/perfnote"))
        return g_build_filename(folder, name, NULL);
    return g_build_filename(folder, "..", part, "perfnote", name, NULL);
}

char *helper_path(const char *name) {
    return installed_path("libexec", name);
}

char *shared_path(const char *name) {
    return installed_path("share", name);
}

/* g_find_program_in_path knows only the engine's own PATH. */
char *program_find(const char *name, const char *const *environment, const char *folder) {
    if (strchr(name, '/'))
        return g_strdup(name);
    const char *path = environment ? g_environ_getenv((char **)environment, "PATH") : g_getenv("PATH");
    g_auto(GStrv) places = g_strsplit(path ? path : "/usr/bin:/bin", ":", -1);
    for (char **place = places; *place; place++) {
        g_autofree char *absolute = g_canonicalize_filename(*place, folder);
        g_autofree char *program = g_build_filename(absolute, name, NULL);
        if (access(program, X_OK) == 0 && g_file_test(program, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&program);
    }
    return NULL;
}

static void arrange_files(posix_spawn_file_actions_t *actions, const Command *command, int socket) {
    if (command->folder)
        posix_spawn_file_actions_addchdir_np(actions, command->folder);
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        if (command->output_fd && (stream == STDOUT_FILENO || !command->capture))
            posix_spawn_file_actions_adddup2(actions, command->output_fd, stream);
        else if (command->capture)
            posix_spawn_file_actions_adddup2(actions, capture_fd(command->capture, stream), stream);
        else
            posix_spawn_file_actions_addopen(actions, stream, "/dev/null", O_WRONLY, 0);
    }
    /* The socket passes through standard input, so that neither descriptor can overwrite the other. */
    posix_spawn_file_actions_adddup2(actions, socket, STDIN_FILENO);
    if (command->channel_fd)
        posix_spawn_file_actions_adddup2(actions, command->channel_fd, LAUNCHER_SOCKET_FD);
    posix_spawn_file_actions_addclosefrom_np(actions, LAUNCHER_SOCKET_FD + (command->channel_fd != 0));
    if (command->channel_fd)
        posix_spawn_file_actions_adddup2(actions, LAUNCHER_SOCKET_FD, LAUNCHER_CHANNEL_FD);
    posix_spawn_file_actions_adddup2(actions, STDIN_FILENO, LAUNCHER_SOCKET_FD);
    posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
}

/* In a session of its own, the launcher outlives a signal to the engine's group and can clean up. */
static int spawn_launcher(pid_t *pid, char **argv, const Command *command, int socket) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    arrange_files(&actions, command, socket);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
    char **environment = command->environment ? (char **)command->environment : environ;
    int result = posix_spawn(pid, argv[0], &actions, &attributes, argv, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return result;
}

/* Ends the watch, so that the idle launchers of a long sweep are not polled at every run. */
static bool receive_report(void *data) {
    Process *process = data;
    bool alive = recv(process->socket, &process->report, sizeof process->report, 0) == sizeof process->report;
    if (!alive)
        process->report = (LauncherReport){.wait_status = SIGKILL};
    process->ended = true;
    return false;
}

Process *process_new(const Command *command, GError **error) {
    if (command->folder && !g_file_test(command->folder, G_FILE_TEST_IS_DIR)) {
        fail(error, "cannot start %s, because its working folder %s does not exist", command->argv[0],
             command->folder);
        return NULL;
    }
    g_autofree char *program = program_find(command->argv[0], command->environment, command->folder);
    if (!program) {
        fail(error, "%s is not installed, or not on PATH", command->argv[0]);
        return NULL;
    }
    g_autofree char *launcher = helper_path("launcher");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, launcher, command->network ?: "", program, NULL);
    g_strv_builder_addv(builder, (const char **)command->argv);
    g_auto(GStrv) argv = g_strv_builder_end(builder);

    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0) {
        fail_errno(error, "cannot start %s", command->argv[0]);
        return NULL;
    }
    g_autoptr(Process) process = g_new0(Process, 1);
    process->name = g_strdup(command->argv[0]);
    process->socket = sockets[0];
    int failure = spawn_launcher(&process->launcher, argv, command, sockets[1]);
    close(sockets[1]);
    unsigned char refusal;
    if (failure || recv(process->socket, &refusal, 1, 0) != 1) {
        fail(error, "cannot start %s in %s: %s", launcher, command->folder ? command->folder : "this folder",
             g_strerror(failure ? failure : EPIPE));
        return NULL;
    }
    if (refusal) {
        fail(error, "cannot place %s on its host: %s", command->argv[0], g_strerror(refusal));
        return NULL;
    }
    if (command->cpus && sched_setaffinity(process->launcher, sizeof *command->cpus, command->cpus) != 0) {
        fail_errno(error, "cannot pin %s to its processors", command->argv[0]);
        return NULL;
    }
    return g_steal_pointer(&process);
}

void process_free(Process *process) {
    g_clear_pointer(&process->watch, watch_free);
    close(process->socket);
    if (process->launcher > 0)
        waitpid(process->launcher, NULL, 0);
    g_free(process->name);
    g_free(process);
}

pid_t process_launcher(const Process *process) {
    return process->launcher;
}

static bool ask_launcher(const Process *process, char request) {
    return send(process->socket, &request, 1, MSG_NOSIGNAL) == 1;
}

static void start(Process *process, char request) {
    process->ended = !ask_launcher(process, request);
    process->report = (LauncherReport){.start_errno = process->ended ? errno : 0};
    g_clear_pointer(&process->watch, watch_free);
    if (!process->ended)
        process->watch = watch_new(process->socket, receive_report, process);
}

void process_start(Process *process) {
    start(process, LAUNCHER_RUN);
}

void process_start_family(Process *process) {
    start(process, LAUNCHER_RUN_FAMILY);
}

/* The launcher must know before any signal is sent, to tell a failure from obedience. False if it is over. */
static bool expect_end(Process *process) {
    char answer[2];
    if (ask_launcher(process, LAUNCHER_EXPECT_END) && recv(process->socket, answer, 2, MSG_PEEK) == 1)
        return recv(process->socket, answer, 1, 0) == 1;
    receive_report(process);
    return false;
}

/* After an interrupt the loop no longer waits, but a server still gets a moment to tidy up. */
static bool ends_within(Process *process, double grace_s) {
    if (loop_wait(&process->ended, clock_after_ns(grace_s)) == WAIT_INTERRUPTED &&
        poll(&(struct pollfd){process->socket, .events = POLLIN}, 1, (int)(1000 * MIN(grace_s, 1))) > 0)
        receive_report(process);
    return process->ended;
}

StopMeans process_stop_family(Process *process, double grace_s) {
    if (process->ended || !expect_end(process))
        return STOP_NEEDLESS;
    /* Parents first, so that none replaces a worker. */
    g_autoptr(GArray) pids = descendants_of(process->launcher);
    for (unsigned i = 0; i < pids->len; i++)
        kill(g_array_index(pids, pid_t, i), SIGTERM);
    if (ends_within(process, grace_s))
        return STOP_TERMINATED;
    ask_launcher(process, LAUNCHER_KILL_FAMILY);
    receive_report(process);
    return STOP_KILLED;
}

const bool *process_ended(const Process *process) {
    return &process->ended;
}

bool wait_check(WaitEnd end, GError **error) {
    static const char *const failures[] = {[WAIT_TIMED_OUT] = "timed out",
                                           [WAIT_INTERRUPTED] = "was interrupted",
                                           [WAIT_STOPPED] =
                                               "had not finished when the block that it runs during did"};
    return end == WAIT_DONE || fail(error, "%s", failures[end]);
}

bool process_wait(Process *process, int64_t deadline_ns, Exit *exit, GError **error) {
    if (!wait_check(loop_wait(&process->ended, deadline_ns), error))
        return false;
    const LauncherReport *report = &process->report;
    if (report->start_errno)
        return fail(error, "could not start: %s: %s%s", process->name, g_strerror(report->start_errno),
                    report->start_errno == ENOEXEC ? "; a script needs a first line such as #!/bin/bash"
                                                   : "");
    int signal = WIFSIGNALED(report->wait_status) ? WTERMSIG(report->wait_status) : 0;
    *exit = (Exit){.status = signal ? 128 + signal : WEXITSTATUS(report->wait_status),
                   .signal = signal,
                   .wall_s = report->wall_ns / 1e9,
                   .usage = report->usage};
    return true;
}

bool process_run(const Command *command, int64_t deadline_ns, GError **error) {
    g_autoptr(Process) process = process_new(command, error);
    if (!process)
        return false;
    process_start(process);
    Exit exit = {0};
    return process_wait(process, deadline_ns, &exit, error) && exit_check(&exit, error);
}

bool exit_check(const Exit *exit, GError **error) {
    if (exit->status == 0)
        return true;
    const char *signal = exit->status > 128 ? sigabbrev_np(exit->status - 128) : NULL;
    if (!signal)
        return fail(error, "exited with status %d", exit->status);
    const char *meaning = sigdescr_np(exit->status - 128);
    if (exit->signal)
        return fail(error, "was killed by SIG%s (%s)", signal, meaning);
    return fail(error, "exited with status %d, which stands for SIG%s (%s)", exit->status, signal, meaning);
}
