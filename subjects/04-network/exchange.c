/* Requests and replies over TCP, one at a time. A request is the size of the reply that it wants.
 *
 *     exchange serve ADDRESS PORT
 *     exchange ask ADDRESS PORT BYTES COUNT    times the first exchange, and the mean of COUNT more
 */
#include <arpa/inet.h>
#include <err.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static char chunk[1 << 16];

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static bool move_bytes(int fd, size_t bytes, bool sending) {
    while (bytes) {
        size_t part = bytes < sizeof chunk ? bytes : sizeof chunk;
        ssize_t moved = sending ? send(fd, chunk, part, MSG_NOSIGNAL) : recv(fd, chunk, part, 0);
        if (moved <= 0)
            return false;
        bytes -= moved;
    }
    return true;
}

static void serve(int listener, const struct sockaddr_in *address) {
    if (bind(listener, (const struct sockaddr *)address, sizeof *address) != 0 || listen(listener, 16) != 0)
        err(1, "listen");
    for (int fd; (fd = accept(listener, NULL, NULL)) >= 0; close(fd))
        for (uint32_t request; recv(fd, &request, sizeof request, MSG_WAITALL) == sizeof request;)
            if (!move_bytes(fd, ntohl(request), true))
                break;
    err(1, "accept");
}

static void exchange(int fd, uint32_t bytes) {
    uint32_t request = htonl(bytes);
    if (send(fd, &request, sizeof request, MSG_NOSIGNAL) != sizeof request || !move_bytes(fd, bytes, false))
        errx(1, "the reply was cut short");
}

static void ask(int fd, const struct sockaddr_in *address, uint32_t bytes, long count) {
    double start_ms = now_ms();
    if (connect(fd, (const struct sockaddr *)address, sizeof *address) != 0)
        err(1, "connect");
    exchange(fd, bytes);
    double first_ms = now_ms();
    for (long i = 0; i < count; i++)
        exchange(fd, bytes);
    double reused_ms = (now_ms() - first_ms) / (double)count;
    printf("metric: fresh = %.4f ms\nmetric: reused = %.4f ms\n", first_ms - start_ms, reused_ms);
}

int main(int argc, char **argv) {
    bool serving = argc == 4 && strcmp(argv[1], "serve") == 0;
    long count = argc == 6 && strcmp(argv[1], "ask") == 0 ? strtol(argv[5], NULL, 10) : 0;
    struct sockaddr_in address = {.sin_family = AF_INET};
    if ((!serving && count < 1) || inet_pton(AF_INET, argv[2], &address.sin_addr) != 1)
        errx(2, "usage: exchange serve ADDRESS PORT, or exchange ask ADDRESS PORT BYTES COUNT");
    address.sin_port = htons(strtol(argv[3], NULL, 10));

    /* Nagle's algorithm would hold back the end of a reply. Accepted sockets inherit the option. */
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (fd < 0 || setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) != 0)
        err(1, "socket");
    if (serving)
        serve(fd, &address);
    else
        ask(fd, &address, strtoul(argv[4], NULL, 10), count);
    return 0;
}
