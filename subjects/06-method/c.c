/* Four threads call a slow service, played by a sleep, and hold one lock while they wait for it. */
#include "mystery.h"

#include <pthread.h>
#include <unistd.h>

const int threads = 4;

void work(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    usleep(10000);
    pthread_mutex_unlock(&lock);
}
