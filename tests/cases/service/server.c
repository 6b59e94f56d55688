/* server PORT [daemon|once|stubborn|anywhere|http]: works for each connection, and tells it its number. */
#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BALLAST_BYTES = 32 << 20 };
char *volatile ballast;

/* Takes 50 ms of processor time. */
__attribute__((noinline)) static void work(void) {
    for (clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;)
        for (volatile int i = 0; i < 100000; i++) {
        }
}

/* Leaves the socket to a master in the background, whose worker returns. */
static void become_daemon(void) {
    if (daemon(1, 1) != 0)
        exit(1);
    if (fork() > 0)
        for (;;)
            pause();
}

int main(int argc, char **argv) {
    const char *manner = argc > 2 ? argv[2] : "";
    struct sockaddr_in address = {AF_INET, htons(atoi(argv[1])), {htonl(INADDR_LOOPBACK)}, {0}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (strcmp(manner, "anywhere") == 0)
        address.sin_addr.s_addr = htonl(INADDR_ANY);
    if (strcmp(manner, "stubborn") == 0)
        signal(SIGTERM, SIG_IGN);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) != 0 || listen(listener, 8) != 0) {
        perror("server");
        return 1;
    }
    if (strcmp(manner, "daemon") == 0)
        become_daemon();
    for (int count = 1;; count++) {
        int client = accept(listener, NULL, NULL);
        if (!ballast)
            ballast = memset(malloc(BALLAST_BYTES), 1, BALLAST_BYTES);
        work();
        printf("served visitor %d\n", count);
        if (strcmp(manner, "http") == 0 && read(client, ballast, BALLAST_BYTES) > 0)
            dprintf(client, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n");
        dprintf(client, "%d\n", count);
        close(client);
        if (strcmp(manner, "once") == 0)
            return 0;
    }
}
