/* Counts the primes below a limit by trial division, on several threads. */
#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 256, CHUNK = 2000 };

typedef struct {
    pthread_t thread;
    unsigned index, found;
} Worker;

static unsigned limit, threads;
static atomic_uint next_chunk;

static bool is_prime(unsigned number) {
    if (number % 2 == 0)
        return number == 2;
    for (unsigned divisor = 3; divisor * divisor <= number; divisor += 2)
        if (number % divisor == 0)
            return false;
    return number > 1;
}

static unsigned count_primes(unsigned first, unsigned end, unsigned step) {
    unsigned found = 0;
    for (unsigned number = first; number < end && number < limit; number += step)
        found += is_prime(number);
    return found;
}

/* A thread that has finished a chunk takes the next one. */
static void *by_chunks(void *argument) {
    Worker *worker = argument;
    for (unsigned first; (first = atomic_fetch_add(&next_chunk, CHUNK)) < limit;)
        worker->found += count_primes(first, first + CHUNK, 1);
    return NULL;
}

/* The numbers are dealt like cards, so each thread gets equally many. */
static void *by_turns(void *argument) {
    Worker *worker = argument;
    worker->found = count_primes(worker->index, limit, threads);
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 4)
        errx(2, "usage: %s chunks|turns LIMIT THREADS", argv[0]);
    void *(*work)(void *) = strcmp(argv[1], "chunks") == 0 ? by_chunks : by_turns;
    limit = atoi(argv[2]);
    threads = atoi(argv[3]);
    if (threads < 1 || threads > MOST_THREADS)
        errx(2, "use 1 to %d threads", MOST_THREADS);
    static Worker workers[MOST_THREADS];
    for (unsigned i = 0; i < threads; i++) {
        workers[i].index = i;
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            errx(1, "cannot start a thread");
    }
    unsigned total = 0;
    for (unsigned i = 0; i < threads; i++) {
        pthread_join(workers[i].thread, NULL);
        total += workers[i].found;
    }
    unsigned most = 0;
    for (unsigned i = 0; i < threads; i++)
        most = workers[i].found > most ? workers[i].found : most;
    printf("metric: found = %u\nmetric: largest_share = %.2f%%\n", total, 100.0 * most / total);
}
