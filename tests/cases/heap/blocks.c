/* Allocates known amounts, in threads and a child, and ends without running exit handlers. */
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define APART __attribute__((noinline)) static

static void *volatile kept;
static volatile size_t too_much = SIZE_MAX / 2;

static inline __attribute__((always_inline)) void inlined_leak(void) {
    kept = malloc(777);
}

APART void every_function(void) {
    void *volatile blocks[] = {calloc(10, 10), aligned_alloc(64, 128), memalign(64, 200), valloc(300),
                               reallocarray(NULL, 4, 100), NULL};
    if (posix_memalign((void **)&blocks[5], 64, 500))
        abort();
    blocks[0] = realloc(blocks[0], 1000);
    for (int i = 0; i < 6; i++)
        free(blocks[i]);
}

APART void failing(void) {
    kept = malloc(50);
    errno = 0;
    void *volatile refused = malloc(too_much);
    if (refused || errno != ENOMEM || realloc(kept, too_much))
        abort();
}

APART void hog(void) {
    static void *volatile blocks[50000];
    for (int i = 0; i < 50000; i++)
        blocks[i] = malloc(200);
    for (int i = 0; i < 50000; i++)
        free(blocks[i * 7 % 50000]);
}

APART void *churn(void *unused) {
    errno = EDOM;
    for (int i = 0; i < 10000; i++) {
        void *volatile block = malloc(32);
        free(block);
    }
    if (errno != EDOM)
        abort();
    return unused;
}

APART void deep(int levels) {
    if (levels)
        deep(levels - 1);
    else
        free(kept = malloc(99));
    kept = NULL;
}

APART void in_child(void) {
    free(kept);
    kept = malloc(4321);
    raise(SIGKILL);
}

int main(void) {
    deep(300);
    inlined_leak();
    every_function();
    failing();
    hog();
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, churn, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    if (fork() == 0)
        in_child();
    wait(NULL);
    _exit(0);
}
