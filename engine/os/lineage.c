#include "os/lineage.h"

#include "os/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static GArray *numbered_entries(const char *path) {
    GArray *ids = g_array_new(false, false, sizeof(pid_t));
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (g_ascii_isdigit(*name))
            g_array_append_vals(ids, &(pid_t){(pid_t)strtol(name, NULL, 10)}, 1);
    return ids;
}

GArray *all_processes(void) {
    return numbered_entries("/proc");
}

GArray *threads_of(pid_t pid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
    return numbered_entries(path);
}

char *process_file_read(pid_t pid, const char *name) {
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    return file_read_kernel(path);
}

char *thread_file_read(pid_t pid, pid_t thread, const char *name) {
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/%s", pid, thread, name);
    return file_read_kernel(path);
}

GArray *children_of(pid_t thread) {
    GArray *pids = g_array_new(false, false, sizeof(pid_t));
    g_autofree char *list = thread_file_read(thread, thread, "children");
    char *at = list;
    for (pid_t pid; at && (pid = (pid_t)strtol(at, &at, 10)) > 0;)
        g_array_append_val(pids, pid);
    return pids;
}

static void add_children(pid_t pid, GArray *pids) {
    g_autoptr(GArray) threads = threads_of(pid);
    for (unsigned i = 0; i < threads->len; i++) {
        g_autoptr(GArray) children = children_of(g_array_index(threads, pid_t, i));
        g_array_append_vals(pids, children->data, children->len);
    }
}

GArray *descendants_of(pid_t pid) {
    GArray *pids = g_array_new(false, false, sizeof(pid_t));
    add_children(pid, pids);
    for (unsigned i = 0; i < pids->len; i++)
        add_children(g_array_index(pids, pid_t, i), pids);
    return pids;
}

/* The name before the state may hold any character. */
const char *stat_fields(const char *stat) {
    const char *name_end = stat ? strrchr(stat, ')') : NULL;
    return name_end && name_end[1] ? name_end + 2 : NULL;
}

double stat_number(const char *fields, size_t number) {
    enum { STATE = 3 };
    return fmax(0, kernel_number(fields, "", number - STATE));
}

char thread_state(pid_t thread) {
    g_autofree char *stat = thread_file_read(thread, thread, "stat");
    return *(stat_fields(stat) ?: "X");
}

double thread_age_s(pid_t thread) {
    enum { START_TIME = 22 };
    g_autofree char *stat = thread_file_read(thread, thread, "stat");
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9 -
           stat_number(stat_fields(stat), START_TIME) / (double)sysconf(_SC_CLK_TCK);
}
