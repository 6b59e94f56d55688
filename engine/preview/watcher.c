/* A file has changed when stat says so; inotify only tells when to ask. It watches folders, since an editor
 * that saves by renaming leaves a watch on the file behind. A slow timer asks too, for what inotify does not
 * tell: a folder shared with a virtual machine's host, or one that does not exist yet. */
#include "preview/watcher.h"

#include "os/file.h"
#include "os/loop.h"
#include "os/path.h"

#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ASKING_INTERVAL_MS = 1000 };

struct Watcher {
    bool *changed;
    GHashTable *stamps; /* by path */
    Fd inotify;
    Watch *watch;
    guint timer;
};

static char *stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return g_strdup("");
    return g_strdup_printf("%ju %jd %jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                           (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

static gboolean compare_stamps(void *data) {
    Watcher *watcher = data;
    GHashTableIter files;
    g_hash_table_iter_init(&files, watcher->stamps);
    for (void *path, *stamp; !*watcher->changed && g_hash_table_iter_next(&files, &path, &stamp);) {
        g_autofree char *now = stamp_of(path);
        *watcher->changed = !g_str_equal(now, stamp);
    }
    return G_SOURCE_CONTINUE;
}

static bool take_events(void *data) {
    Watcher *watcher = data;
    char events[1 << 14];
    if (read(watcher->inotify, events, sizeof events) > 0)
        compare_stamps(watcher);
    return true;
}

Watcher *watcher_new(bool *changed) {
    Watcher *watcher = g_new0(Watcher, 1);
    watcher->changed = changed;
    watcher->stamps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    watcher->inotify = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    watcher->watch = watch_new(watcher->inotify, take_events, watcher);
    watcher->timer = g_timeout_add(ASKING_INTERVAL_MS, compare_stamps, watcher);
    return watcher;
}

void watcher_free(Watcher *watcher) {
    g_source_remove(watcher->timer);
    watch_free(watcher->watch);
    fd_clear(&watcher->inotify);
    g_hash_table_unref(watcher->stamps);
    g_free(watcher);
}

void watcher_add(Watcher *watcher, const char *path) {
    if (g_hash_table_contains(watcher->stamps, path))
        return;
    g_autofree char *real = path_real(path);
    g_autofree char *folder = g_path_get_dirname(real ?: path);
    inotify_add_watch(watcher->inotify, folder, IN_CLOSE_WRITE | IN_MOVED_TO);
    g_hash_table_insert(watcher->stamps, g_strdup(path), stamp_of(path));
}

void watcher_clear(Watcher *watcher) {
    g_hash_table_remove_all(watcher->stamps);
}
