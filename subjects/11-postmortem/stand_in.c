/* stand_in SHOP_PORT: plays nginx's part where there is none. It passes each request from $PORT to the shop,
 * and prints the log that nginx.conf asks for, with the same timeout and statuses. */
#include "loopback.h"

#include <err.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TIMEOUT_MS = 600 };

static int shop_port;

/* A client has nothing more to say, so its socket becomes readable only if it hangs up. */
static int relay_reply(int shop, int client) {
    struct pollfd ends[] = {{shop, POLLIN, 0}, {client, POLLIN, 0}};
    if (poll(ends, 2, TIMEOUT_MS) <= 0)
        return 504;
    if (ends[1].revents)
        return 499;
    char bytes[1 << 16];
    for (ssize_t size; (size = read(shop, bytes, sizeof bytes)) > 0;)
        if (write(client, bytes, size) != size)
            break;
    return 200;
}

static void pass_on(int client, const char *request) {
    double began_s = seconds_on(CLOCK_REALTIME);
    int shop = loopback_connect(shop_port);
    double connected_s = seconds_on(CLOCK_REALTIME);
    int status = dprintf(shop, "%s", request) > 0 ? relay_reply(shop, client) : 502;
    double ended_s = seconds_on(CLOCK_REALTIME);
    close(shop);
    if (status >= 500)
        dprintf(client, "HTTP/1.0 %d No Answer\r\nContent-Length: 0\r\n\r\n", status);
    printf("{\"time\":\"%.3f\",\"path\":\"%s\",\"status\":\"%d\",\"agent\":\"%s\","
           "\"request_time\":\"%.3f\",\"upstream_time\":\"%.3f\"}\n",
           ended_s, strstr(request, "GET /rules ") ? "/rules" : "/", status,
           strstr(request, "User-Agent: offers") ? "offers" : "", ended_s - began_s, ended_s - connected_s);
}

static void *serve(void *descriptor) {
    int client = (int)(intptr_t)descriptor;
    char request[2048] = "";
    if (read(client, request, sizeof request - 1) > 0)
        pass_on(client, request);
    close(client);
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 2)
        errx(2, "usage: PORT=8080 stand_in SHOP_PORT");
    shop_port = (int)strtol(argv[1], NULL, 10);
    signal(SIGPIPE, SIG_IGN);
    setlinebuf(stdout);
    int listener = loopback_listen();
    for (intptr_t client; (client = accept(listener, NULL, NULL)) >= 0;) {
        pthread_t thread;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        if (pthread_create(&thread, NULL, serve, (void *)client) != 0)
            errx(1, "cannot start a thread");
        pthread_detach(thread);
    }
    err(1, "accept");
}
