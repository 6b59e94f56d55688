/* launcher NETWORK PROGRAM ARGV0 ARGUMENT...: the parent of every process that perfnote starts.
 *
 * It exists for two reasons. A child's peak memory starts at its parent's, so the parent of a measured
 * command must be as small as a C program can be, and does without scanf and printf. And when the engine
 * closes the socket, or is killed, the launcher is still there to end the command with all its descendants,
 * which it adopts when they are orphaned.
 *
 * NETWORK is the path of a network namespace to run the command in, or empty.
 */
#include "helpers/launcher.h"

#include "helpers/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/nsfs.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* The child shares the launcher's memory until it executes the command, and fills in the last two. */
typedef struct {
    char **command;
    int64_t start_ns;
    int start_errno;
} Start;

static int become_command(void *data) {
    Start *start = data;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    /* In a group of its own, a script's `kill 0` does not reach the launcher. */
    setpgid(0, 0);
    start->start_ns = monotonic_ns();
    execv(start->command[0], start->command + 1);
    start->start_errno = errno;
    _exit(127);
}

/* After a fork, the command would pay for undoing the copy, in time and in page faults. posix_spawn could not
 * start the clock at the exec. */
static pid_t start_command(Start *start) {
    static _Alignas(16) char stack[16 << 10];
    *start = (Start){start->command, monotonic_ns()};
    pid_t pid = clone(become_command, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, start);
    if (pid < 0)
        start->start_errno = errno;
    return pid;
}

/* A child's id cannot be reused before it is reaped here, so no stranger is ever signalled. False if none
 * could be signalled, as when the rest have become root's through sudo. */
static bool kill_children(void) {
    int children = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
    bool any = false;
    char letter;
    for (pid_t pid = 0; read(children, &letter, 1) == 1;) {
        if (letter != ' ') {
            pid = 10 * pid + letter - '0';
            continue;
        }
        kill(-pid, SIGKILL);
        any |= kill(pid, SIGKILL) == 0;
        pid = 0;
    }
    close(children);
    return any;
}

static void end_descendants(void) {
    while (kill_children()) {
        wait(NULL);
        while (waitpid(-1, NULL, WNOHANG) > 0) {
        }
    }
}

typedef struct {
    Start *start;
    pid_t command; /* 0 once it has ended */
    bool running, is_family, end_is_expected;
    LauncherReport report;
} Run;

static void finish(Run *run) {
    if (run->is_family) {
        end_descendants();
        getrusage(RUSAGE_CHILDREN, &run->report.usage);
    }
    run->report.start_errno = run->start->start_errno;
    run->report.wall_ns = monotonic_ns() - run->start->start_ns;
    send(LAUNCHER_SOCKET_FD, &run->report, sizeof run->report, MSG_NOSIGNAL);
    *run = (Run){.start = run->start};
}

/* Collects every child that has ended. True if that ends the run. */
static bool reap(Run *run) {
    struct rusage usage;
    int status;
    pid_t pid;
    while ((pid = wait4(-1, &status, WNOHANG, &usage)) > 0) {
        if (pid == run->command) {
            run->report = (LauncherReport){.wait_status = status, .usage = usage};
            run->command = 0;
        } else if (run->is_family && !run->command && !run->report.wait_status) {
            run->report.wait_status = status;
        }
    }
    bool none_left = pid < 0, failed = run->report.wait_status && !run->end_is_expected;
    return run->running && !run->command && (!run->is_family || none_left || failed);
}

/* True if that ends the run. */
static bool obey(char request, Run *run) {
    if (request == LAUNCHER_RUN || request == LAUNCHER_RUN_FAMILY) {
        *run = (Run){run->start, start_command(run->start), .running = true,
                     .is_family = request == LAUNCHER_RUN_FAMILY};
        return run->command < 0;
    }
    if (run->running && request == LAUNCHER_KILL_FAMILY) {
        run->report.wait_status = SIGKILL;
        return true;
    }
    run->end_is_expected = true;
    if (run->running)
        send(LAUNCHER_SOCKET_FD, "", 1, MSG_NOSIGNAL);
    return false;
}

static void serve(char **command, int child_ended) {
    struct pollfd events[] = {{.fd = child_ended, .events = POLLIN},
                              {.fd = LAUNCHER_SOCKET_FD, .events = POLLIN}};
    Run run = {.start = &(Start){command}};
    while (poll(events, 2, -1) > 0) {
        struct signalfd_siginfo info;
        char request;
        if (events[0].revents ? read(child_ended, &info, sizeof info) < 0 || info.ssi_signo != SIGCHLD
                              : recv(LAUNCHER_SOCKET_FD, &request, 1, 0) != 1)
            return;
        if (events[0].revents ? reap(&run) : obey(request, &run))
            finish(&run);
    }
}

/* Only ambient capabilities survive the exec of a user who is not root. These reach no further than the
 * namespaces, where ethtool, ping and a choice of congestion control need them. */
static bool pass_on_network_capabilities(void) {
    static const int wanted[] = {CAP_NET_ADMIN, CAP_NET_RAW, CAP_NET_BIND_SERVICE};
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};
    bool done = syscall(SYS_capget, &header, sets) == 0;
    for (size_t i = 0; done && i < sizeof wanted / sizeof *wanted; i++) {
        sets[0].inheritable |= CAP_TO_MASK(wanted[i]);
        done = syscall(SYS_capset, &header, sets) == 0 &&
               prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, wanted[i], 0, 0) == 0;
    }
    return done;
}

/* The right to enter a network namespace comes from entering the user namespace that owns it. */
static bool join_network(const char *path) {
    int network = open(path, O_RDONLY | O_CLOEXEC);
    int owner = network < 0 ? -1 : ioctl(network, NS_GET_USERNS);
    return owner >= 0 && setns(owner, CLONE_NEWUSER) == 0 && setns(network, CLONE_NEWNET) == 0 &&
           pass_on_network_capabilities();
}

int main(int argc, char **argv) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    int child_ended = signalfd(-1, &signals, SFD_CLOEXEC);
    if (argc < 4 || child_ended < 0 || fcntl(LAUNCHER_SOCKET_FD, F_SETFD, FD_CLOEXEC) < 0) {
        fputs("launcher: only perfnote starts this program\n", stderr);
        return 2;
    }
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    unsigned char failure = !*argv[1] || join_network(argv[1]) ? 0 : errno;
    send(LAUNCHER_SOCKET_FD, &failure, 1, MSG_NOSIGNAL);
    if (failure)
        return 1;
    serve(argv + 2, child_ended);
    end_descendants();
    return 0;
}
