#pragma once

#include <time.h>

/* CPU time, which stands still while another program has the processor. */
static inline double cpu_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}
