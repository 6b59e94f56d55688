/* sockets COMMAND...: leaves 60 connections to itself in different states, and becomes COMMAND. */
#include <arpa/inet.h>
#include <err.h>
#include <stdbool.h>
#include <unistd.h>

static void converse(int listener, bool server_closes, bool client_closes) {
    struct sockaddr_in address;
    socklen_t size = sizeof address;
    int client = socket(AF_INET, SOCK_STREAM, 0);
    if (client < 0 || getsockname(listener, (struct sockaddr *)&address, &size) != 0 ||
        connect(client, (struct sockaddr *)&address, size) != 0)
        err(1, "connect");
    int server = accept(listener, NULL, NULL);
    if (server < 0)
        err(1, "accept");
    if (client_closes)
        close(client);
    if (server_closes)
        close(server);
}

int main(int argc, char **argv) {
    if (argc < 2)
        errx(2, "usage: sockets COMMAND...");
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen(listener, 1) != 0)
        err(1, "listen");
    /* Both ends close 30, the client alone 20, and neither the last 10. */
    for (int i = 0; i < 60; i++)
        converse(listener, i < 30, i < 50);
    execvp(argv[1], argv + 1);
    err(1, "%s", argv[1]);
}
