#include "site.h"

#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 4 };

typedef struct {
    pthread_t thread;
    long first, end;
    Tally tally;
} Worker;

static void *work(void *argument) {
    Worker *worker = argument;
    worker->tally = serve(worker->first, worker->end);
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 3)
        errx(2, "usage: %s PAGES REQUESTS", argv[0]);
    build_site(atol(argv[1]));
    long requests = atol(argv[2]);
    Worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (Worker){.first = requests * i / THREADS, .end = requests * (i + 1) / THREADS};
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            errx(1, "cannot start a thread");
    }
    Tally tally = {0};
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        tally.right += workers[i].tally.right;
        tally.digest += workers[i].tally.digest;
    }
    printf("%ld of %ld routed right, digest %lx\n", tally.right, requests, tally.digest);
    return tally.right != requests;
}
