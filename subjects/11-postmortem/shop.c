/* shop WORKERS RULES: serves pages and /rules on loopback at $PORT, and prints its CPU use as CSV.
 * A worker takes one request at a time. The others wait in the listening socket's queue. */
#include "loopback.h"
#include "offers.h"

#include <err.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { REPORT_EVERY_US = 250000 };

static void reply(int client, const char *body) {
    dprintf(client, "HTTP/1.0 200 OK\r\nContent-Length: %zu\r\n\r\n%s", strlen(body), body);
}

__attribute__((noinline)) static void serve(int client) {
    char request[2048] = "", page[64];
    if (read(client, request, sizeof request - 1) <= 0)
        return;
    if (strstr(request, "GET /rules ") == request) {
        reply(client, offers_rules());
        return;
    }
    snprintf(page, sizeof page, "Welcome. Offers today: %d\n", offers_apply());
    reply(client, page);
}

static void *work(void *listener) {
    for (;;) {
        int client = accept(*(int *)listener, NULL, NULL);
        if (client < 0)
            err(1, "accept");
        serve(client);
        close(client);
    }
    return NULL;
}

static void report_forever(void) {
    puts("time,cpu");
    for (;;) {
        double then_s = seconds_on(CLOCK_REALTIME), cpu_s = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
        usleep(REPORT_EVERY_US);
        double now_s = seconds_on(CLOCK_REALTIME), used_s = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - cpu_s;
        printf("%.3f,%.2f%%\n", (then_s + now_s) / 2, 100 * used_s / (now_s - then_s));
        fflush(stdout);
    }
}

int main(int argc, char **argv) {
    if (argc != 3)
        errx(2, "usage: PORT=8080 shop WORKERS RULES");
    signal(SIGPIPE, SIG_IGN);
    offers_init((int)strtol(argv[2], NULL, 10));
    int listener = loopback_listen();
    for (long i = strtol(argv[1], NULL, 10); i > 0; i--) {
        pthread_t worker;
        if (pthread_create(&worker, NULL, work, &listener) != 0)
            errx(1, "cannot start a worker");
    }
    report_forever();
}
