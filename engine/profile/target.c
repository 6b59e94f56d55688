#include "profile/target.h"

#include "os/file.h"

#include <stdlib.h>

static GArray *numbered_entries(const char *path) {
    GArray *ids = g_array_new(false, false, sizeof(pid_t));
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (g_ascii_isdigit(*name))
            g_array_append_vals(ids, &(pid_t){(pid_t)strtol(name, NULL, 10)}, 1);
    return ids;
}

GArray *threads_of(pid_t pid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
    return numbered_entries(path);
}

static void add_children(pid_t pid, GArray *pids) {
    g_autoptr(GArray) threads = threads_of(pid);
    for (unsigned i = 0; i < threads->len; i++) {
        g_autofree char *path =
            g_strdup_printf("/proc/%d/task/%d/children", pid, g_array_index(threads, pid_t, i));
        g_autofree char *list = file_read_kernel(path);
        for (char *at = list; at && *at;)
            g_array_append_vals(pids, &(pid_t){(pid_t)strtol(at, &at, 10)}, 1);
    }
}

GArray *target_processes(Target target) {
    if (target.kind == TARGET_SYSTEM)
        return numbered_entries("/proc");
    GArray *pids = g_array_new(false, false, sizeof(pid_t));
    if (target.kind == TARGET_RUNNING)
        g_array_append_val(pids, target.pid);
    for (unsigned i = 0; i < pids->len; i++)
        add_children(g_array_index(pids, pid_t, i), pids);
    return pids;
}
