/* Blocks every signal, as a server does, then works and waits by turns. Fails if a wait is cut short. */
#include "burn.h"

#include <signal.h>
#include <sys/epoll.h>

APART static void work(void) {
    burn(3);
}

int main(void) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    int epoll = epoll_create1(0);
    for (int i = 0; i < 100; i++) {
        work();
        if (epoll_wait(epoll, &(struct epoll_event){0}, 1, 1) != 0 ||
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL) != 0)
            return 1;
    }
    return 0;
}
