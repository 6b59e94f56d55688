#include "measure/contention.h"

#include "os/file.h"
#include "os/lineage.h"

#include <math.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* The kernel counts in ticks of 10 ms. */
static const double shortest_s = 1;

static double used_s(int who) {
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

/* Services and the relays of links are part of the experiment. */
static double used_by_running_s(void) {
    g_autoptr(GArray) pids = descendants_of(getpid());
    double total_s = 0;
    for (size_t i = 0; i < pids->len; i++) {
        clockid_t clock;
        struct timespec used;
        if (clock_getcpuclockid(g_array_index(pids, pid_t, i), &clock) == 0 &&
            clock_gettime(clock, &used) == 0)
            total_s += (double)used.tv_sec + (double)used.tv_nsec / 1e9;
    }
    return total_s;
}

/* Interrupts count as neither busy nor idle, since the subject may be their cause. */
Contention contention_now(void) {
    enum { USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL };
    g_autofree char *stat = file_read_kernel("/proc/stat");
    double times_s[STEAL + 1];
    for (size_t i = 0; i < G_N_ELEMENTS(times_s); i++)
        times_s[i] = kernel_number(stat, "cpu ", i) / (double)sysconf(_SC_CLK_TCK);
    return (Contention){times_s[USER] + times_s[NICE] + times_s[SYSTEM] + times_s[STEAL],
                        times_s[IDLE] + times_s[IOWAIT],
                        used_s(RUSAGE_SELF) + used_s(RUSAGE_CHILDREN) + used_by_running_s()};
}

double contention_between(Contention before, Contention after) {
    double busy_s = after.busy_s - before.busy_s;
    double all_s = busy_s + after.idle_s - before.idle_s;
    return all_s >= shortest_s ? fmax(0, busy_s - (after.own_s - before.own_s)) / all_s : NAN;
}
