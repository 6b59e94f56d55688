/* count DESIGN THREADS ADDS: shares ADDS among the threads, and fails if the counter loses one. */
#include "counter.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 1024, ITEM_BYTES = 40 };

typedef struct {
    pthread_t id;
    int thread;
    long adds;
} Worker;

static const Design *design = designs;
static void *items[ITEMS];
static pthread_barrier_t start;

static void *work(void *argument) {
    const Worker worker = *(Worker *)argument;
    unsigned state = worker.thread;
    pthread_barrier_wait(&start);
    for (long i = 0; i < worker.adds; i++) {
        state = state * 1664525 + 1013904223; /* A generator of its own, since rand takes a lock. */
        unsigned key = (state >> 16) % ITEMS;
        design->add((Request){worker.thread, key, items[key]});
    }
    return NULL;
}

int main(int argc, char **argv) {
    int threads = argc == 4 ? (int)strtol(argv[2], NULL, 10) : 0;
    while (threads && design->name && strcmp(design->name, argv[1]) != 0)
        design++;
    if (threads < 1 || threads > MOST_THREADS || !design->name) {
        fputs("usage: count DESIGN THREADS ADDS\n", stderr);
        return 2;
    }
    long adds = strtol(argv[3], NULL, 10);
    for (int i = 0; i < ITEMS; i++)
        items[i] = malloc(ITEM_BYTES);
    counter_init();
    pthread_barrier_init(&start, NULL, threads);
    static Worker workers[MOST_THREADS];
    for (int i = 0; i < threads; i++) {
        workers[i] = (Worker){.thread = i, .adds = adds / threads + (i < adds % threads)};
        if (pthread_create(&workers[i].id, NULL, work, &workers[i]) != 0)
            return 1;
    }
    for (int i = 0; i < threads; i++)
        pthread_join(workers[i].id, NULL);
    printf("%s counted %ld of %ld\n", design->name, counter_total(), adds);
    return counter_total() != adds;
}
