/* A process that ends hands its totals to the parent that reaps it, and orphans go to a launcher. So the sum
 * over the living, with what each has reaped, misses nothing, however briefly a process lived. */
#include "measure/census.h"

#include "os/file.h"
#include "os/lineage.h"

#include <math.h>
#include <unistd.h>

/* The fields of /proc/PID/stat, as proc(5) numbers them. */
enum { MINOR_FAULTS = 10, MAJOR_FAULTS = 12, USER = 14, SYSTEM, THREADS = 20, RSS_PAGES = 24 };

static void list_children(pid_t thread, GArray *pids) {
    g_autoptr(GArray) children = children_of(thread);
    g_array_append_vals(pids, children->data, children->len);
}

static void note_state(pid_t pid, pid_t thread, const char *fields, Headcount *count) {
    if (!fields || count->activity == ACTIVITY_RUNNABLE)
        return;
    count->activity = MAX(count->activity, fields[0] == 'D' ? ACTIVITY_BLOCKED : ACTIVITY_ASLEEP);
    if (fields[0] != 'R')
        return;
    g_autofree char *times_ns = thread_file_read(pid, thread, "schedstat");
    count->activity = ACTIVITY_RUNNABLE;
    count->ran_s = fmax(0, kernel_number(times_ns, "", 0)) / 1e9;
    count->queued_s = fmax(0, kernel_number(times_ns, "", 1)) / 1e9;
}

static void count_threads(pid_t pid, Headcount *count, GArray *pending) {
    g_autoptr(GArray) threads = threads_of(pid);
    for (unsigned i = 0; i < threads->len; i++) {
        pid_t thread = g_array_index(threads, pid_t, i);
        g_autofree char *stat =
            count->activity == ACTIVITY_RUNNABLE ? NULL : thread_file_read(pid, thread, "stat");
        note_state(pid, thread, stat_fields(stat), count);
        list_children(thread, pending);
    }
}

/* Adds its children to PENDING. Of the launcher, only the totals matter. */
static void count_process(pid_t pid, bool is_launcher, Headcount *count, GArray *pending) {
    g_autofree char *stat = process_file_read(pid, "stat");
    const char *fields = stat_fields(stat);
    if (!fields)
        return;
    double ticks_per_s = (double)sysconf(_SC_CLK_TCK);
    count->user_s += (stat_number(fields, USER) + stat_number(fields, USER + 2)) / ticks_per_s;
    count->system_s += (stat_number(fields, SYSTEM) + stat_number(fields, SYSTEM + 2)) / ticks_per_s;
    count->minor_faults += stat_number(fields, MINOR_FAULTS) + stat_number(fields, MINOR_FAULTS + 1);
    count->major_faults += stat_number(fields, MAJOR_FAULTS) + stat_number(fields, MAJOR_FAULTS + 1);
    count->largest_rss_bytes = fmax(count->largest_rss_bytes, stat_number(fields, RSS_PAGES) * getpagesize());
    if (!is_launcher)
        note_state(pid, pid, fields, count);
    if (stat_number(fields, THREADS) > 1)
        count_threads(pid, count, pending);
    else
        list_children(pid, pending);
}

Headcount census_take(pid_t launcher) {
    Headcount count = {0};
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_array_append_val(pending, launcher);
    for (size_t i = 0; i < pending->len; i++)
        count_process(g_array_index(pending, pid_t, i), i == 0, &count, pending);
    return count;
}
