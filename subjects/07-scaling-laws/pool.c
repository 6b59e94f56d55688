/* Clients send requests, one at a time each, to a pool with a few workers. The work is a sleep, as if on a
 * disk, so the number of processors does not matter. The three terms of Little's law are measured apart. */
#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { MOST_CLIENTS = 256, SERVICE_US = 2000, THINK_US = 6000, SAMPLE_US = 300 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static long arrived, started, finished;
static double total_latency_s;
static atomic_bool closing;

static double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

typedef struct {
    pthread_cond_t answered;
    int done;
} Request;

static Request *queue[MOST_CLIENTS];

static void *serve(void *unused) {
    pthread_mutex_lock(&lock);
    for (;;) {
        while (started == arrived)
            pthread_cond_wait(&changed, &lock);
        Request *request = queue[started++ % MOST_CLIENTS];
        pthread_mutex_unlock(&lock);
        usleep(SERVICE_US);
        pthread_mutex_lock(&lock);
        request->done = 1;
        pthread_cond_signal(&request->answered);
    }
    return unused;
}

static void send_request(void) {
    static _Thread_local Request request = {PTHREAD_COND_INITIALIZER, 0};
    request.done = 0;
    pthread_mutex_lock(&lock);
    double sent_s = now_s();
    queue[arrived++ % MOST_CLIENTS] = &request;
    pthread_cond_signal(&changed);
    while (!request.done)
        pthread_cond_wait(&request.answered, &lock);
    total_latency_s += now_s() - sent_s;
    finished++;
    pthread_mutex_unlock(&lock);
}

/* A random pause keeps the clients from marching in step. */
static void *be_client(void *seed) {
    while (!closing) {
        usleep(rand_r(seed) % (2 * THINK_US));
        send_request();
    }
    return NULL;
}

static double sample_in_flight(double until_s) {
    long samples = 0, seen = 0;
    do {
        usleep(SAMPLE_US);
        pthread_mutex_lock(&lock);
        seen += arrived - finished;
        pthread_mutex_unlock(&lock);
        samples++;
    } while (now_s() < until_s);
    return (double)seen / samples;
}

static pthread_t start(void *(*work)(void *), void *argument) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, argument) != 0)
        errx(1, "cannot start a thread");
    return thread;
}

int main(int argc, char **argv) {
    int clients = argc == 4 ? atoi(argv[2]) : 0;
    if (clients < 1 || clients > MOST_CLIENTS)
        errx(2, "usage: %s WORKERS CLIENTS SECONDS, with 1 to %d clients", argv[0], MOST_CLIENTS);
    for (int i = atoi(argv[1]); i > 0; i--)
        start(serve, NULL);
    static pthread_t threads[MOST_CLIENTS];
    static unsigned seeds[MOST_CLIENTS];
    double began_s = now_s();
    for (int i = 0; i < clients; i++) {
        seeds[i] = getpid() + 7919 * i;
        threads[i] = start(be_client, &seeds[i]);
    }
    double in_flight = sample_in_flight(began_s + atof(argv[3]));
    closing = 1;
    for (int i = 0; i < clients; i++)
        pthread_join(threads[i], NULL);
    printf("metric: rate = %f/s\n", finished / (now_s() - began_s));
    printf("metric: latency = %f s\n", total_latency_s / finished);
    printf("metric: in_flight = %f\n", in_flight);
}
