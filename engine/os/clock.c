#include "os/clock.h"

#include <glib.h>
#include <time.h>

int64_t clock_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

double clock_date_s(void) {
    return g_get_real_time() / 1e6;
}

double clock_thread_cpu_s(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

int64_t clock_after_ns(double seconds) {
    return seconds < 1e9 ? clock_now_ns() + (int64_t)(seconds * 1e9) : INT64_MAX;
}

double clock_since_s(int64_t start_ns) {
    return (clock_now_ns() - start_ns) / 1e9;
}

double timeval_s(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}
