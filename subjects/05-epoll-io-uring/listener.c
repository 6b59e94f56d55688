#include "listener.h"

#include <err.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

unsigned limit_descriptors(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max < MOST_DESCRIPTORS ? limit.rlim_max : MOST_DESCRIPTORS;
    if (setrlimit(RLIMIT_NOFILE, &limit) < 0)
        err(1, "setrlimit");
    return (unsigned)limit.rlim_cur;
}

int listen_on_port(int flags) {
    const char *text = getenv("PORT");
    long port = text ? strtol(text, NULL, 10) : 0;
    if (port < 1 || port > 65535)
        errx(2, "set PORT to a number from 1 to 65535");
    /* A write to a client that has gone must fail, and not end the server. */
    signal(SIGPIPE, SIG_IGN);

    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int on = 1, listener = socket(AF_INET, SOCK_STREAM | flags, 0);
    /* Accepted sockets inherit TCP_NODELAY, without which a reply may wait for the last one's ACK. */
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) < 0 ||
        setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) < 0 ||
        bind(listener, (struct sockaddr *)&address, sizeof address) < 0 ||
        listen(listener, MOST_DESCRIPTORS) < 0)
        err(1, "listening on port %ld", port);
    return listener;
}
