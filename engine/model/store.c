#include "model/store.h"

#include "os/file.h"
#include "os/path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

/* Holds the way from the store to its notebook, so that a project can be moved as a whole. */
static const char marker_name[] = ".perfnote";
/* As templates/page.html has it. */
static const char page_signature[] = "<meta name=\"generator\" content=\"perfnote";

enum { LARGEST_PAGE = 1 << 30 };

struct Store {
    char *folder, *page, *notebook_path;
    Fd lock;
};

static char *way_to_notebook(const Store *store) {
    g_autofree char *out = g_path_get_dirname(store->folder);
    g_autofree char *from = path_real(out);
    g_autofree char *to = path_real(store->notebook_path);
    g_autofree char *way = from && to ? path_relative(from, to) : g_strdup(store->notebook_path);
    return g_strconcat("../", way, "\n", NULL);
}

static bool create(const Store *store, GError **error) {
    g_autofree char *out = g_path_get_dirname(store->folder);
    if (!folder_create(out, error))
        return false;
    g_autoptr(Archive) files = archive_new();
    archive_add(files, marker_name, way_to_notebook(store));
    return archive_write(files, store->folder, ARCHIVE_UNSYNCED, error);
}

static bool fail_in_the_way(const char *path, GError **error) {
    return fail(error, "%s is in the way, and perfnote did not make it; move it, or give -o DIR", path);
}

bool page_check_replaceable(const char *path, GError **error) {
    g_autoptr(GBytes) page = file_read(path, LARGEST_PAGE, NULL);
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           (page && strstr(g_bytes_get_data(page, NULL), page_signature)) || fail_in_the_way(path, error);
}

static bool check_marker(const Store *store, const char *marker, StoreAccess access, GError **error) {
    if (!g_file_test(marker, G_FILE_TEST_IS_REGULAR) || g_file_test(store->folder, G_FILE_TEST_IS_SYMLINK))
        return fail_in_the_way(store->folder, error);
    /* On an SMB share, another run's lock also forbids reading. */
    g_autofree char *found = file_read_text(marker, PATH_MAX, error);
    if (!found)
        return false;
    g_autofree char *expected = way_to_notebook(store);
    /* Only a power cut leaves it empty. */
    if (!*found)
        return access == STORE_READ || file_replace(marker, expected, strlen(expected), error);
    if (!g_str_equal(found, expected))
        return fail(error, "%s belongs to another notebook, %s/%s; move it, or give -o DIR", store->folder,
                    store->folder, g_strchomp(found));
    return true;
}

/* Where the file system has no locks, as on NFS without its lock service, a run goes on without one. */
static bool lock(Store *store, const char *marker, GError **error) {
    store->lock = open(marker, O_RDWR | O_CLOEXEC);
    if (store->lock < 0)
        return fail_errno(error, "cannot write to %s", store->folder);
    return flock(store->lock, LOCK_EX | LOCK_NB) == 0 || (errno != EWOULDBLOCK && errno != EACCES) ||
           fail(error, "another run is using %s; wait for it, or give -o DIR", store->folder);
}

Store *store_open(const char *out, const char *name, const char *notebook_path, StoreAccess access,
                  GError **error) {
    g_autoptr(Store) store = g_new(Store, 1);
    store->folder = g_build_filename(out, name, NULL);
    store->page = g_strconcat(store->folder, ".html", NULL);
    store->notebook_path = g_strdup(notebook_path);
    store->lock = -1;
    struct stat status;
    if (lstat(store->folder, &status) != 0) {
        if (access == STORE_READ)
            return g_steal_pointer(&store);
        if (!page_check_replaceable(store->page, error) || !create(store, error))
            return NULL;
    }
    g_autofree char *marker = g_build_filename(store->folder, marker_name, NULL);
    if (!check_marker(store, marker, access, error) || (access == STORE_RUN && !lock(store, marker, error)))
        return NULL;
    return g_steal_pointer(&store);
}

void store_free(Store *store) {
    fd_clear(&store->lock);
    g_free(store->folder);
    g_free(store->page);
    g_free(store->notebook_path);
    g_free(store);
}

const char *store_page(const Store *store) {
    return store->page;
}

char *store_folder(const Store *store, const char *part, GError **error) {
    g_autofree char *path = g_build_filename(store->folder, part, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
        fail(error, "%s is a link, which perfnote does not follow; remove it", path);
        return NULL;
    }
    return folder_create(path, error) ? g_steal_pointer(&path) : NULL;
}

char *store_fresh_work_folder(const Store *store, GError **error) {
    g_autofree char *path = g_build_filename(store->folder, "work", NULL);
    return tree_remove(path, error) && folder_create(path, error) ? path_real(path) : NULL;
}

/* Records are numbered, not dated, so that a clock that is set back cannot hide the newest. 0 if none. */
static guint64 newest_number(const char *store_path) {
    g_autofree char *folder = g_build_filename(store_path, "records", NULL);
    g_autoptr(GPtrArray) names = folder_list(folder, NULL);
    guint64 newest = 0;
    for (size_t i = 0; names && i < names->len; i++) {
        guint64 number;
        if (g_ascii_string_to_unsigned(names->pdata[i], 10, 1, G_MAXINT32, &number, NULL))
            newest = MAX(newest, number);
    }
    return newest;
}

static char *record_folder(const char *store_path, guint64 number) {
    return g_strdup_printf("%s/records/%04" G_GUINT64_FORMAT, store_path, number);
}

bool store_newest(const Store *store, Record **record, GError **error) {
    guint64 number = newest_number(store->folder);
    g_autofree char *folder = record_folder(store->folder, number);
    *record = number ? record_read(folder, error) : NULL;
    return !number || *record;
}

bool store_add(const Store *store, Archive *record, GError **error) {
    /* A block may have removed the whole folder, as `git clean` would. */
    if (!g_file_test(store->folder, G_FILE_TEST_EXISTS) && !create(store, error))
        return false;
    g_autofree char *records = store_folder(store, "records", error);
    g_autofree char *folder = record_folder(store->folder, newest_number(store->folder) + 1);
    return records && archive_write(record, folder, ARCHIVE_CREATE, error);
}

static bool has_file(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

char *record_locate(const char *path) {
    if (has_file(path, RECORD_FILE))
        return g_strdup(path);
    guint64 number = has_file(path, marker_name) ? newest_number(path) : 0;
    return number ? record_folder(path, number) : NULL;
}

static bool is_part_of_record(const char *folder, const char *name) {
    return has_file(folder, name) &&
           (g_str_equal(name, RECORD_FILE) || g_str_equal(name, RECORD_DERIVED_FILE) ||
            g_regex_match_simple("^[0-9a-f]{32}\\.[a-z]+$", name, G_REGEX_RAW, 0));
}

static bool lies_in_store(const char *path) {
    g_autofree char *folder = g_canonicalize_filename(path, NULL);
    for (char *slash; (slash = strrchr(folder, '/')); *slash = '\0')
        if (has_file(folder, marker_name))
            return true;
    return false;
}

bool record_check_replaceable(const char *path, GError **error) {
    if (lies_in_store(path))
        return fail(error, "%s lies in a folder that perfnote manages; keep the record elsewhere", path);
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT || fail_errno(error, "cannot create %s", path);
    g_autoptr(GPtrArray) names = S_ISDIR(status.st_mode) ? folder_list(path, error) : NULL;
    if (!names)
        return fail(error, "%s is in the way, and is not a record's folder; choose another path", path);
    for (size_t i = 0; i < names->len; i++)
        if (!is_part_of_record(path, names->pdata[i]))
            return fail(error,
                        "%s holds %s, which is no part of a record; give the record a folder of its own",
                        path, (char *)names->pdata[i]);
    g_autoptr(Record) record = names->len ? record_read(path, error) : NULL;
    return record || !names->len;
}

static bool holds(const Store *store, Archive *record) {
    for (guint64 number = newest_number(store->folder); number > 0; number--) {
        g_autofree char *folder = record_folder(store->folder, number);
        g_autofree char *path = g_build_filename(folder, RECORD_FILE, NULL);
        g_autoptr(GBytes) own = file_read(path, LARGEST_PAGE, NULL);
        if (own && g_bytes_equal(own, g_hash_table_lookup(record, RECORD_FILE)))
            return true;
    }
    return false;
}

/* Takes in the record at PATH, if there is one that the store lacks. */
static bool shelter(const Store *store, const char *path, GError **error) {
    if (!has_file(path, RECORD_FILE))
        return true;
    g_autoptr(Archive) earlier = archive_read(path, error);
    return earlier && (holds(store, earlier) || store_add(store, earlier, error));
}

bool store_add_and_export(const Store *store, Archive *record, const char *path, GError **error) {
    /* The earlier record goes in first, so that the new one is the newest. That is stored come what may. */
    bool is_clear = record_check_replaceable(path, error) && shelter(store, path, error);
    g_autofree char *parent = g_path_get_dirname(path);
    return store_add(store, record, error) && is_clear && folder_create(parent, error) &&
           archive_write(record, path, ARCHIVE_REPLACE, error);
}
