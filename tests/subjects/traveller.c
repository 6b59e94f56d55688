/* Measures a link from its two ends, and prints `metric:` lines.
 *
 *     traveller serve               echoes datagrams and swallows streams, on $PORT
 *     traveller ping PORT COUNT     the least and the median round trip
 *     traveller burst PORT COUNT    sends datagrams without waiting, and counts the echoes
 *     traveller stream PORT BYTES   the rate of one TCP connection, and whether it used Reno
 */
#include <arpa/inet.h>
#include <err.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static char bytes[1 << 16];

static double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int open_socket(int type, const char *port, int serving) {
    const char *server = getenv("SERVER");
    if (!server || !port)
        errx(2, "run this on a link");
    struct sockaddr_in at = {AF_INET, htons(strtol(port, NULL, 10)), .sin_addr = {inet_addr(server)}};
    int fd = socket(AF_INET, type, 0);
    if (fd < 0 || (serving ? bind(fd, (void *)&at, sizeof at) : connect(fd, (void *)&at, sizeof at)))
        err(1, "cannot reach %s", server);
    return fd;
}

static void serve(void) {
    int datagrams = open_socket(SOCK_DGRAM, getenv("PORT"), 1);
    int streams = open_socket(SOCK_STREAM, getenv("PORT"), 1);
    listen(streams, 8);
    struct pollfd events[] = {{datagrams, POLLIN, 0}, {streams, POLLIN, 0}};
    while (poll(events, 2, -1) > 0) {
        struct sockaddr from;
        socklen_t size = sizeof from;
        if (events[0].revents && recvfrom(datagrams, bytes, sizeof bytes, 0, &from, &size) > 0)
            sendto(datagrams, bytes, 1, 0, &from, size);
        if (events[1].revents) {
            int stream = accept(streams, NULL, NULL);
            while (read(stream, bytes, sizeof bytes) > 0) {
            }
            close(stream);
        }
    }
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void ping(int fd, long count) {
    static double trips_s[1000];
    for (long i = 0; i < count; i++) {
        double start_s = now_s();
        if (i == 1000 || send(fd, bytes, 1, 0) != 1 || recv(fd, bytes, 1, 0) != 1)
            err(1, "no echo");
        trips_s[i] = now_s() - start_s;
    }
    qsort(trips_s, count, sizeof *trips_s, ascending);
    printf("metric: least = %.9f s\nmetric: trip = %.9f s\n", trips_s[0], trips_s[count / 2]);
}

static long drain(int fd, int patience_ms) {
    long echoes = 0;
    while (poll(&(struct pollfd){fd, POLLIN, 0}, 1, patience_ms) > 0 && recv(fd, bytes, 1, 0) > 0)
        echoes++;
    return echoes;
}

static void burst(int fd, long count) {
    long echoes = 0;
    for (long i = 0; i < count; i++) {
        send(fd, bytes, 972, 0); /* 1,000 bytes with the headers */
        echoes += drain(fd, i % 50 == 49);
    }
    printf("metric: echoes = %ld\n", echoes + drain(fd, 400));
}

static void stream(int fd, long total) {
    char congestion[16] = "";
    getsockopt(fd, IPPROTO_TCP, TCP_CONGESTION, congestion, &(socklen_t){sizeof congestion});
    double start_s = now_s();
    long sent = 0;
    for (long length = 0; sent < total; sent += length)
        if ((length = write(fd, bytes, sizeof bytes)) < 0)
            err(1, "cannot send");
    if (shutdown(fd, SHUT_WR) || read(fd, bytes, 1))
        err(1, "cannot finish");
    printf("metric: goodput = %.0f B/s\n", (double)sent / (now_s() - start_s));
    printf("metric: is_reno = %d\n", !strcmp(congestion, "reno"));
}

int main(int argc, char **argv) {
    if (argc < 4)
        serve();
    else if (!strcmp(argv[1], "ping"))
        ping(open_socket(SOCK_DGRAM, argv[2], 0), strtol(argv[3], NULL, 10));
    else if (!strcmp(argv[1], "burst"))
        burst(open_socket(SOCK_DGRAM, argv[2], 0), strtol(argv[3], NULL, 10));
    else
        stream(open_socket(SOCK_STREAM, argv[2], 0), strtol(argv[3], NULL, 10));
    return 0;
}
