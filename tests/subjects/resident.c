/* Has a thread and a child, writes its id to the file "ready", and waits for the file "go". Then it gains
 * another of each, and the four work for 40%, 30%, 20% and 10% of half a second. */
#include "burn.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void await_go(void) {
    while (access("go", F_OK) != 0)
        usleep(2000);
}

APART static void *old_thread(void *unused) {
    await_go();
    burn(200);
    return unused;
}

APART static int old_child(void) {
    await_go();
    burn(150);
    return 0;
}

APART static void *new_thread(void *unused) {
    burn(100);
    return unused;
}

APART static int new_child(void) {
    burn(50);
    return 0;
}

int main(void) {
    pthread_t old, new;
    if (fork() == 0)
        _exit(old_child());
    pthread_create(&old, NULL, old_thread, NULL);
    FILE *file = fopen("almost", "w");
    if (!file || fprintf(file, "%d", getpid()) < 0 || fclose(file) != 0 || rename("almost", "ready") != 0)
        return 1;
    await_go();
    if (fork() == 0)
        _exit(new_child());
    pthread_create(&new, NULL, new_thread, NULL);
    pthread_join(old, NULL);
    pthread_join(new, NULL);
    while (wait(NULL) > 0)
        continue;
    return 0;
}
