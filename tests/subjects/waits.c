/* Waits in every way, and prints "FUNCTION SECONDS" for the time that each was blocked by its own account:
 * the time that passed, less what it spent running or queued. It fails if a wait is interrupted. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SCENE __attribute__((noipa)) static void

enum { WAIT_MS = 400, NAPS = 20 };

static int ends[2];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void require(int truth) {
    if (!truth)
        abort();
}

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double blocked_clock_s(void) {
    char line[128];
    FILE *file = fopen("/proc/thread-self/schedstat", "r");
    require(file && fgets(line, sizeof line, file));
    fclose(file);
    return seconds(CLOCK_MONOTONIC) - seconds(CLOCK_THREAD_CPUTIME_ID) -
           strtod(strchr(line, ' '), NULL) / 1e9;
}

static void measure(const char *name, void (*scene)(void)) {
    double start_s = blocked_clock_s();
    scene();
    printf("%s %f\n", name, blocked_clock_s() - start_s);
}

static void answer_later(void) {
    if (fork() == 0)
        _exit(usleep(WAIT_MS * 1000) != 0 || write(ends[1], "", 1) != 1);
}

SCENE in_sleep(void) {
    for (int i = 0; i < NAPS; i++)
        require(usleep(WAIT_MS * 1000 / NAPS) == 0);
}

SCENE in_epoll(void) {
    require(epoll_wait(epoll_create1(0), &(struct epoll_event){0}, 1, WAIT_MS) == 0);
}

SCENE in_pipe(void) {
    char unused[2048]; /* keeps the frame records of earlier calls */
    require(pipe(ends) == 0);
    answer_later();
    require(read(ends[0], unused, 1) == 1);
}

SCENE in_socket(void) {
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    answer_later();
    require(read(ends[0], &(char){0}, 1) == 1);
}

SCENE in_child(void) {
    answer_later();
    while (wait(NULL) > 0) {
    }
}

SCENE in_lock(void) {
    require(pthread_mutex_lock(&mutex) == 0);
}

SCENE at_work(void) {
    double end_s = seconds(CLOCK_THREAD_CPUTIME_ID) + 0.2;
    while (seconds(CLOCK_THREAD_CPUTIME_ID) < end_s)
        for (volatile int i = 0; i < 200000; i++) {
        }
}

static void *contend(void *unused) {
    measure("in_lock", in_lock);
    return unused;
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "hide") == 0)
        return prctl(PR_SET_DUMPABLE, 0) != 0 || usleep(WAIT_MS * 1000) != 0;
    pthread_t thread;
    pthread_mutex_lock(&mutex);
    require(pthread_create(&thread, NULL, contend, NULL) == 0);
    measure("in_sleep", in_sleep);
    pthread_mutex_unlock(&mutex);
    pthread_join(thread, NULL);
    measure("in_epoll", in_epoll);
    measure("in_pipe", in_pipe);
    measure("in_socket", in_socket);
    measure("in_child", in_child);
    at_work();
    return 0;
}
