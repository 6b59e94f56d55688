/* Sends datagrams to its own socket on loopback, and reads none until all are sent. */
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

int main(int argc, char **argv) {
    long wanted = argc > 1 ? strtol(argv[1], NULL, 10) : 1, sent = 0, received = 0;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr *name = (struct sockaddr *)&address;
    socklen_t length = sizeof address;
    int room_bytes = 32768, udp = socket(AF_INET, SOCK_DGRAM, 0);
    if (udp < 0 || setsockopt(udp, SOL_SOCKET, SO_RCVBUF, &room_bytes, sizeof room_bytes) ||
        bind(udp, name, length) || getsockname(udp, name, &length)) {
        perror("overflow");
        return 1;
    }
    char datagram[1000] = {0};
    while (sent < wanted && sendto(udp, datagram, sizeof datagram, 0, name, length) > 0)
        sent++;
    while (recv(udp, datagram, sizeof datagram, MSG_DONTWAIT) > 0)
        received++;
    printf("%ld,%ld", sent, received);
    return 0;
}
