/* Each line is "START SIZE name", in hexadecimal (Linux, tools/perf/Documentation/jit-interface.txt). */
#include "profile/jit.h"

#include "os/file.h"
#include "profile/span.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* File times come from a coarse clock, and some file systems keep whole seconds. */
static const double DATE_SLACK_S = 1;

struct JitMap {
    pid_t pid;
    double born_date_s;
    FILE *file;
    GTree *names; /* by Span; none overlaps another */
};

static int compare_unless_overlapping(const void *left, const void *right, G_GNUC_UNUSED void *data) {
    const Span *a = left, *b = right;
    return (a->start >= b->end) - (a->end <= b->start);
}

JitMap *jit_map_new(pid_t pid, double born_date_s) {
    JitMap *map = g_new(JitMap, 1);
    *map =
        (JitMap){pid, born_date_s, NULL, g_tree_new_full(compare_unless_overlapping, NULL, g_free, g_free)};
    return map;
}

void jit_map_free(JitMap *map) {
    g_clear_pointer(&map->file, fclose);
    g_tree_unref(map->names);
    g_free(map);
}

/* Anyone may write in /tmp, so the file must be this user's or the process's. */
static bool is_genuine(const JitMap *map, const struct stat *file) {
    g_autofree char *path = g_strdup_printf("/proc/%d", map->pid);
    struct stat process;
    return S_ISREG(file->st_mode) && (double)file->st_mtime >= map->born_date_s - DATE_SLACK_S &&
           (file->st_uid == geteuid() || (stat(path, &process) == 0 && file->st_uid == process.st_uid));
}

static FILE *open_file(const JitMap *map) {
    g_autofree char *path = g_strdup_printf("/tmp/perf-%d.map", map->pid);
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    struct stat status;
    return fd >= 0 && fstat(fd, &status) == 0 && is_genuine(map, &status) ? fdopen(g_steal_fd(&fd), "r")
                                                                          : NULL;
}

static void add_line(JitMap *map, char *line) {
    Span span = {.start = g_ascii_strtoull(line, &line, 16)};
    span.end = span.start + g_ascii_strtoull(line, &line, 16);
    if (span.end <= span.start || *line != ' ' || !*g_strstrip(line))
        return;
    while (g_tree_remove(map->names, &span))
        continue;
    g_tree_insert(map->names, g_memdup2(&span, sizeof span), g_strdup(line));
}

void jit_map_refresh(JitMap *map) {
    if (!map->file && !(map->file = open_file(map)))
        return;
    g_autofree char *line = NULL;
    size_t room = 0;
    ssize_t length;
    while ((length = getline(&line, &room, map->file)) > 0 && line[length - 1] == '\n')
        add_line(map, line);
    /* A line without its end is still being written. Seeking also clears the end-of-file mark. */
    (void)fseek(map->file, -MAX(length, 0), SEEK_CUR);
}

const char *jit_map_find(const JitMap *map, uint64_t address) {
    return g_tree_lookup(map->names, &(Span){address, address + 1});
}
