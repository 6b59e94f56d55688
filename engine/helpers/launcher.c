/* launcher PROGRAM ARGV0 ARGUMENT...: the parent of every process that perfnote starts.
 *
 * It exists for two reasons. A child's peak memory starts at its parent's, so the parent of a measured
 * command must be tiny. And when the engine closes the socket, or is killed, the launcher is still there to
 * end the command with all its descendants, which it adopts when they are orphaned.
 */
#include "helpers/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Written by the child just before it executes the command, so that the fork is not part of the time. */
typedef struct {
    int64_t start_ns;
    int start_errno;
} Start;

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static pid_t start_command(char **command, volatile Start *start) {
    start->start_errno = 0;
    start->start_ns = now_ns();
    pid_t pid = fork();
    if (pid < 0)
        start->start_errno = errno;
    if (pid != 0)
        return pid;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    /* In a group of its own, a script's `kill 0` does not reach the launcher. */
    setpgid(0, 0);
    start->start_ns = now_ns();
    execv(command[0], command + 1);
    start->start_errno = errno;
    _exit(127);
}

/* Collects every child that has ended. True if COMMAND was among them. */
static bool reap(pid_t command, const volatile Start *start, LauncherReport *report) {
    bool ended = false;
    struct rusage usage;
    int status;
    for (pid_t pid; (pid = wait4(-1, &status, WNOHANG, &usage)) > 0;) {
        if (pid == command) {
            *report = (LauncherReport){start->start_errno, status, now_ns() - start->start_ns, usage};
            ended = true;
        }
    }
    return ended;
}

static void serve(char **command, int child_ended, volatile Start *start) {
    struct pollfd events[] = {{.fd = child_ended, .events = POLLIN},
                              {.fd = LAUNCHER_SOCKET_FD, .events = POLLIN}};
    pid_t pid = 0;
    while (poll(events, 2, -1) > 0) {
        LauncherReport report = {0};
        bool ended = false;
        if (events[0].revents) {
            struct signalfd_siginfo info;
            if (read(child_ended, &info, sizeof info) < 0 || info.ssi_signo != SIGCHLD)
                return;
            ended = reap(pid, start, &report);
        } else {
            char request;
            if (recv(LAUNCHER_SOCKET_FD, &request, 1, 0) != 1)
                return;
            pid = start_command(command, start);
            ended = pid < 0;
            report.start_errno = start->start_errno;
        }
        if (ended) {
            pid = 0;
            send(LAUNCHER_SOCKET_FD, &report, sizeof report, MSG_NOSIGNAL);
        }
    }
}

/* A child's id cannot be reused before it is reaped here, so no stranger is ever signalled. False if none
 * could be signalled, as when the rest have become root's through sudo. */
static bool kill_children(void) {
    FILE *children = fopen("/proc/thread-self/children", "re");
    if (!children)
        return false;
    bool any = false;
    for (int pid; fscanf(children, "%d", &pid) == 1;) {
        kill(-pid, SIGKILL);
        any |= kill(pid, SIGKILL) == 0;
    }
    fclose(children);
    return any;
}

static void end_descendants(void) {
    while (kill_children()) {
        wait(NULL);
        while (waitpid(-1, NULL, WNOHANG) > 0) {
        }
    }
}

int main(int argc, char **argv) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    int child_ended = signalfd(-1, &signals, SFD_CLOEXEC);
    Start *start = mmap(NULL, sizeof *start, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (argc < 3 || child_ended < 0 || start == MAP_FAILED ||
        fcntl(LAUNCHER_SOCKET_FD, F_SETFD, FD_CLOEXEC) < 0) {
        fputs("launcher: only perfnote starts this program\n", stderr);
        return 2;
    }
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    send(LAUNCHER_SOCKET_FD, "", 1, MSG_NOSIGNAL);
    serve(argv + 1, child_ended, start);
    end_descendants();
    return 0;
}
