/* logger eager|lazy LINES FILE: writes a log, and if eager flushes it after every line. */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clock.h"

/* Kept as a function, so that a probe can be put on it. */
__attribute__((noinline)) static void log_line(FILE *log, long request, bool eager) {
    fprintf(log, "request %ld served\n", request);
    if (eager && fflush(log) != 0)
        err(1, "fflush");
}

int main(int argc, char **argv) {
    if (argc != 4)
        errx(2, "usage: logger eager|lazy LINES FILE");
    bool eager = strcmp(argv[1], "eager") == 0;
    long lines = strtol(argv[2], NULL, 10);
    FILE *log = fopen(argv[3], "w");
    if (!log)
        err(1, "%s", argv[3]);

    double start = now_seconds();
    for (long i = 0; i < lines; i++)
        log_line(log, i, eager);
    if (fclose(log) != 0)
        err(1, "%s", argv[3]);
    printf("metric: per_line = %.1f ns\n", (now_seconds() - start) * 1e9 / (double)lines);
}
