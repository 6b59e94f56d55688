/* Spends a known time on the processor, by the thread's own clock, however busy the machine is. */
#pragma once

#include <time.h>

#define INLINED static inline __attribute__((always_inline))
#define APART __attribute__((noinline))

INLINED double thread_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Reading that clock is a system call, so it is done seldom. */
#define REPEAT_FOR(ms, times)                                                                                \
    for (double end_ms = thread_ms() + (ms); thread_ms() < end_ms;)                                          \
        for (int turn = 0; turn < (times); turn++)

INLINED void burn(double ms) {
    REPEAT_FOR(ms, 200000)
    __asm__ volatile("");
}
