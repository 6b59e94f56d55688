/* Plays the scene that its first argument names. Each is a way to lose or misname a frame. */
#include "burn.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char letters[1 << 16], copy[1 << 16];
static char *volatile text = letters;
static volatile size_t sink;

APART static void *three_parts(void *unused) {
    burn(300);
    return unused;
}

APART static void *one_part(void *unused) {
    burn(100);
    return unused;
}

/* The first thread leaves before the others. */
static void threads(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, three_parts, NULL);
    pthread_create(&thread, NULL, one_part, NULL);
    pthread_exit(NULL);
}

static void forks(void) {
    if (fork() == 0)
        _exit(three_parts(NULL) != NULL);
    one_part(NULL);
    wait(NULL);
}

INLINED void folded_in(void) {
    burn(100);
}

static void inlining(void) {
    folded_in();
}

APART static void descend(int levels) {
    volatile char ballast[256];
    ballast[0] = 0;
    if (levels)
        descend(levels - 1);
    else
        burn(200);
    sink = (size_t)ballast[0];
}

static void recursion(void) {
    descend(10);
    descend(2000);
}

/* Most pages of the array are never used. */
APART static void hole(void) {
    volatile char line[24 << 10];
    line[0] = 0;
    burn(400);
    sink = (size_t)line[0];
}

static void *hole_in_thread(void *unused) {
    hole();
    return unused;
}

static void orphaned_hole(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, hole_in_thread, NULL);
    pthread_exit(NULL);
}

static void handler(int number) {
    burn(100);
    sink = number;
}

static void signals(void) {
    signal(SIGUSR1, handler);
    sink = raise(SIGUSR1);
}

static void clocks(void) {
    struct timespec now;
    REPEAT_FOR(100, 5000) clock_gettime(CLOCK_MONOTONIC, &now);
}

APART static size_t forwarder(const char *string) {
    return strlen(string);
}

static void tail_call(void) {
    REPEAT_FOR(100, 200) sink = forwarder(text);
}

static void pointer(void) {
    size_t (*volatile measure)(const char *) = strlen;
    REPEAT_FOR(100, 200) sink = measure(text);
}

/* So short that much of the time is spent in the PLT stub. */
static void stubs(void) {
    REPEAT_FOR(100, 50000) sink = strlen(text + sizeof letters - 1);
}

static void aliases(void) {
    sink = sizeof copy;
    REPEAT_FOR(200, 100) memcpy(text, copy, sink);
    REPEAT_FOR(200, 100) memmove(text, text + 1, sink - 1);
}

static void allocation(void) {
    REPEAT_FOR(100, 10000) {
        text = malloc(5000);
        free(text);
    }
}

static void plugin(void) {
    void *library = dlopen("./plugin.so", RTLD_NOW);
    int (*run)(void) = (int (*)(void))dlsym(library, "main");
    sink = run();
    dlclose(library);
}

static void deletion(void) {
    unlink("scenes");
    sink = (size_t)one_part(NULL);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {
        {"threads", threads},   {"forks", forks},     {"inlining", inlining},     {"recursion", recursion},
        {"signals", signals},   {"clocks", clocks},   {"tail_call", tail_call},   {"pointer", pointer},
        {"stubs", stubs},       {"aliases", aliases}, {"allocation", allocation}, {"plugin", plugin},
        {"deletion", deletion}, {"hole", hole},       {"orphaned", orphaned_hole}};
    memset(letters, 'x', sizeof letters - 1);
    for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(argv[1], scenes[i].name) == 0)
            scenes[i].play();
    return 0;
}
