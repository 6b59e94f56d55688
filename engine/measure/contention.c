#include "measure/contention.h"

#include "os/clock.h"
#include "os/file.h"
#include "os/lineage.h"

#include <math.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* The kernel counts in ticks of 10 ms. */
static const double shortest_s = 1, rounding_s = 0.02;
/* How many times as long as it runs a process is taken to wait for a processor, at worst. */
static const double longest_wait = 10;

static double used_s(int who) {
    struct rusage usage;
    getrusage(who, &usage);
    return timeval_s(usage.ru_utime) + timeval_s(usage.ru_stime);
}

/* Services and the relays of links are part of the experiment, and so is what the lasting shell waited for.
 */
static double used_by_running_s(void) {
    enum { CHILDREN_USER = 16, CHILDREN_SYSTEM };
    g_autoptr(GArray) pids = descendants_of(getpid());
    double total_s = 0;
    for (size_t i = 0; i < pids->len; i++) {
        pid_t pid = g_array_index(pids, pid_t, i);
        clockid_t clock;
        struct timespec used;
        if (clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &used) == 0)
            total_s += (double)used.tv_sec + (double)used.tv_nsec / 1e9;
        g_autofree char *stat = process_file_read(pid, "stat");
        const char *fields = stat_fields(stat);
        total_s += (stat_number(fields, CHILDREN_USER) + stat_number(fields, CHILDREN_SYSTEM)) /
                   (double)sysconf(_SC_CLK_TCK);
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
    return (Contention){
        times_s[USER] + times_s[NICE] + times_s[SYSTEM] + times_s[STEAL], times_s[IDLE] + times_s[IOWAIT],
        used_s(RUSAGE_SELF) + used_s(RUSAGE_CHILDREN) + used_by_running_s(), (double)clock_now_ns() / 1e9};
}

double contention_between(Contention before, Contention after) {
    double busy_s = after.busy_s - before.busy_s;
    double all_s = busy_s + after.idle_s - before.idle_s;
    return all_s >= shortest_s ? fmax(0, busy_s - (after.own_s - before.own_s)) / all_s : NAN;
}

/* Work that wanted the whole machine lost the share that others had of it. Work that mostly slept lost less.
 */
double contention_loss(Contention before, Contention after) {
    double busy_s = after.busy_s - before.busy_s, own_s = after.own_s - before.own_s;
    double others_s = busy_s - own_s - rounding_s;
    if (!(others_s > 0 && own_s > 0))
        return 0;
    return fmin(others_s / fmax(busy_s, busy_s + after.idle_s - before.idle_s),
                longest_wait * own_s / (after.clock_s - before.clock_s));
}
