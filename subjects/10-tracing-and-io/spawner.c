/* spawner SECONDS: runs ./brief again and again, one at a time, and reports whose CPU time that was. */
#include <err.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "clock.h"

static double cpu_seconds(int who) {
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static void run_child(void) {
    char *words[] = {"./brief", NULL};
    pid_t child;
    int status;
    if (posix_spawn(&child, words[0], NULL, NULL, words, NULL) != 0 || waitpid(child, &status, 0) < 0 ||
        status != 0)
        errx(1, "./brief did not run");
}

int main(int argc, char **argv) {
    if (argc != 2)
        errx(2, "usage: spawner SECONDS");
    double start = now_seconds();
    long children = 0;
    for (; now_seconds() - start < strtod(argv[1], NULL); children++)
        run_child();
    double wall = now_seconds() - start;
    printf("metric: children = %ld\n", children);
    printf("metric: parent_cpu = %.2f%%\n", 100 * cpu_seconds(RUSAGE_SELF) / wall);
    printf("metric: children_cpu = %.2f%%\n", 100 * cpu_seconds(RUSAGE_CHILDREN) / wall);
}
