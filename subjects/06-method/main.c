/* Repeats a mystery's work for a given time, so that its duration gives nothing away. */
#include "mystery.h"

#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_THREADS = 8 };

static double end_s;
static atomic_long rounds;

static double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void *keep_working(void *unused) {
    do {
        work();
        rounds++;
    } while (now_s() < end_s);
    return unused;
}

int main(int argc, char **argv) {
    if (argc != 2)
        errx(2, "usage: %s SECONDS", argv[0]);
    end_s = now_s() + atof(argv[1]);
    pthread_t helpers[MOST_THREADS] = {0};
    for (int i = 1; i < threads; i++)
        if (pthread_create(&helpers[i], NULL, keep_working, NULL) != 0)
            errx(1, "cannot start a thread");
    keep_working(NULL);
    for (int i = 1; i < threads; i++)
        pthread_join(helpers[i], NULL);
    printf("%ld rounds\n", (long)rounds);
}
