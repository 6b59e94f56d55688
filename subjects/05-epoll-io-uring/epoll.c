/* Readiness: ask the kernel which sockets would not block, and then make a system call on each. */
#include "http.h"
#include "listener.h"

#include <err.h>
#include <errno.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { BATCH = 1024 };

static Http connections[MOST_DESCRIPTORS];
static Action awaited[MOST_DESCRIPTORS];
static int poller;

static void watch(int operation, int fd, uint32_t events) {
    if (epoll_ctl(poller, operation, fd, &(struct epoll_event){events, {.fd = fd}}) < 0)
        err(1, "epoll_ctl");
}

/* The listener is edge-triggered: one event may stand for many clients, and no other comes for those that
 * are left. So accept until EAGAIN. Returns false if some may be left all the same. */
static bool accept_all(int listener) {
    for (int fd; (fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK)) >= 0;) {
        connections[fd] = (Http){0};
        awaited[fd] = READ;
        watch(EPOLL_CTL_ADD, fd, EPOLLIN);
    }
    return errno == EAGAIN;
}

/* Connections are level-triggered, and get one read a turn. No call is spent on finding EAGAIN, and a busy
 * client cannot starve the others. */
static void serve(int fd) {
    Http *http = &connections[fd];
    Step step = http_next(http);
    do {
        ssize_t moved =
            step.action == READ ? recv(fd, step.bytes, step.size, 0) : send(fd, step.bytes, step.size, 0);
        if (moved < 0 && errno == EAGAIN)
            break;
        http_advance(http, moved);
        step = http_next(http);
    } while (step.action == WRITE);

    if (step.action == CLOSE)
        close(fd);
    else if (step.action != awaited[fd])
        watch(EPOLL_CTL_MOD, fd, step.action == READ ? EPOLLIN : EPOLLOUT);
    awaited[fd] = step.action;
}

int main(void) {
    limit_descriptors();
    poller = epoll_create1(0);
    int listener = listen_on_port(SOCK_NONBLOCK);
    watch(EPOLL_CTL_ADD, listener, EPOLLIN | EPOLLET);

    for (bool clients_wait = false;;) {
        struct epoll_event events[BATCH];
        int ready = epoll_wait(poller, events, BATCH, clients_wait ? RETRY_MS : -1);
        if (ready < 0 && errno != EINTR)
            err(1, "epoll_wait");
        for (int i = 0; i < ready; i++) {
            if (events[i].data.fd == listener)
                clients_wait = true;
            else
                serve(events[i].data.fd);
        }
        if (clients_wait)
            clients_wait = !accept_all(listener);
    }
}
