/* A process that ends hands its totals to the parent that reaps it, and orphans go to a launcher. So the sum
 * over the living, with what each has reaped, misses nothing, however briefly a process lived. */
#include "measure/census.h"

#include "os/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The fields of /proc/PID/stat, as proc(5) numbers them. */
enum { STATE = 3, MINOR_FAULTS = 10, MAJOR_FAULTS = 12, USER = 14, SYSTEM, THREADS = 20, RSS_PAGES = 24 };

static char *read_thread_file(pid_t pid, pid_t thread, const char *name) {
    char path[64];
    g_snprintf(path, sizeof path, "/proc/%d/task/%d/%s", pid, thread, name);
    return file_read_kernel(path);
}

static void list_children(pid_t pid, pid_t thread, GArray *pids) {
    g_autofree char *list = read_thread_file(pid, thread, "children");
    for (char *at = list; at && *at;)
        g_array_append_vals(pids, &(pid_t){(pid_t)strtol(at, &at, 10)}, 1);
}

/* From STATE on. The name before it may hold any character. */
static const char *fields_of(const char *stat) {
    const char *name_end = stat ? strrchr(stat, ')') : NULL;
    return name_end && name_end[1] ? name_end + 2 : NULL;
}

static double field(const char *fields, size_t number) {
    return fmax(0, kernel_number(fields, "", number - STATE));
}

static void note_state(pid_t pid, pid_t thread, const char *fields, Headcount *count) {
    if (!fields || count->activity == ACTIVITY_RUNNABLE)
        return;
    count->activity = MAX(count->activity, fields[0] == 'D' ? ACTIVITY_BLOCKED : ACTIVITY_ASLEEP);
    if (fields[0] != 'R')
        return;
    g_autofree char *times_ns = read_thread_file(pid, thread, "schedstat");
    count->activity = ACTIVITY_RUNNABLE;
    count->ran_s = fmax(0, kernel_number(times_ns, "", 0)) / 1e9;
    count->queued_s = fmax(0, kernel_number(times_ns, "", 1)) / 1e9;
}

static void count_threads(pid_t pid, Headcount *count, GArray *pending) {
    g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
    g_autoptr(GDir) threads = g_dir_open(path, 0, NULL);
    for (const char *name; threads && (name = g_dir_read_name(threads));) {
        pid_t thread = (pid_t)strtol(name, NULL, 10);
        g_autofree char *stat =
            count->activity == ACTIVITY_RUNNABLE ? NULL : read_thread_file(pid, thread, "stat");
        note_state(pid, thread, fields_of(stat), count);
        list_children(pid, thread, pending);
    }
}

/* Adds its children to PENDING. Of the launcher, only the totals matter. */
static void count_process(pid_t pid, bool is_launcher, Headcount *count, GArray *pending) {
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", pid);
    g_autofree char *stat = file_read_kernel(path);
    const char *fields = fields_of(stat);
    if (!fields)
        return;
    double ticks_per_s = (double)sysconf(_SC_CLK_TCK);
    count->user_s += (field(fields, USER) + field(fields, USER + 2)) / ticks_per_s;
    count->system_s += (field(fields, SYSTEM) + field(fields, SYSTEM + 2)) / ticks_per_s;
    count->minor_faults += field(fields, MINOR_FAULTS) + field(fields, MINOR_FAULTS + 1);
    count->major_faults += field(fields, MAJOR_FAULTS) + field(fields, MAJOR_FAULTS + 1);
    count->largest_rss_bytes = fmax(count->largest_rss_bytes, field(fields, RSS_PAGES) * getpagesize());
    if (!is_launcher)
        note_state(pid, pid, fields, count);
    if (field(fields, THREADS) > 1)
        count_threads(pid, count, pending);
    else
        list_children(pid, pid, pending);
}

Headcount census_take(pid_t launcher) {
    Headcount count = {0};
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_array_append_val(pending, launcher);
    for (size_t i = 0; i < pending->len; i++)
        count_process(g_array_index(pending, pid_t, i), i == 0, &count, pending);
    return count;
}
