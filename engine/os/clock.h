/* The clocks. */
#pragma once

#include <stdint.h>
#include <sys/time.h>

/* For durations: CLOCK_MONOTONIC. */
int64_t clock_now_ns(void);
/* For dates: seconds since 1970 UTC. */
double clock_date_s(void);
/* The CPU time that the calling thread has used. */
double clock_thread_cpu_s(void);

/* The reading of clock_now_ns after SECONDS from now, which may be infinite. */
int64_t clock_after_ns(double seconds);
double clock_since_s(int64_t start_ns);

double timeval_s(struct timeval time);
