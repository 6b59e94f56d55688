/* Threads that wait, in the scene that the first argument names. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SCENE __attribute__((noinline)) static

SCENE void *outlive(void *unused) {
    usleep(40000);
    usleep(200000);
    return unused;
}

SCENE void *pass(void *unused) {
    return unused;
}

SCENE void descend(int depth) {
    if (depth)
        descend(depth - 1);
    else
        usleep(200000);
}

SCENE void spawn(void) {
    pthread_t thread;
    for (int i = 0; i < 3000; i++)
        if (pthread_create(&thread, NULL, pass, NULL) != 0 || pthread_join(thread, NULL) != 0)
            abort();
}

int main(int argc, char **argv) {
    const char *scene = argv[argc - 1];
    if (strcmp(scene, "deep") == 0) {
        descend(20000);
    } else if (strcmp(scene, "spawn") == 0) {
        spawn();
    } else {
        pthread_create(&(pthread_t){0}, NULL, outlive, NULL);
        usleep(20000);
        syscall(SYS_exit, 0); /* of this thread alone */
    }
    return 0;
}
