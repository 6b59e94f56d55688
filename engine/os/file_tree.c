/* Removing, copying and hashing whole trees. */
#include "os/file.h"
#include "os/path.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>
#include <xxhash.h>

bool tree_remove(const char *path, GError **error) {
    if (unlink(path) == 0 || errno == ENOENT)
        return true;
    if (errno != EISDIR)
        return fail_errno(error, "cannot remove %s", path);
    chmod(path, 0700);
    g_autoptr(GPtrArray) names = folder_list(path, error);
    for (size_t i = 0; names && i < names->len; i++) {
        g_autofree char *child = g_build_filename(path, names->pdata[i], NULL);
        if (!tree_remove(child, error))
            return false;
    }
    return names && (rmdir(path) == 0 || fail_errno(error, "cannot remove %s", path));
}

static bool copy_file(const char *from, const char *to, GError **error) {
    struct stat status;
    g_auto(Fd) source = file_open(from, &status, error);
    if (source < 0)
        return false;
    g_auto(Fd) target = open(to, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, (status.st_mode & 0777) | 0600);
    ssize_t count = target < 0 ? -1 : 1;
    while (count > 0)
        count = sendfile(target, source, NULL, INT32_MAX);
    return count == 0 || fail_errno(error, "cannot write %s", to);
}

/* An editor leaves such a link beside each file that has unsaved changes. */
static bool leads_nowhere(const char *path) {
    return access(path, F_OK) != 0 && errno == ENOENT;
}

static bool leads_back(const char *folder, const char *child) {
    if (!g_file_test(child, G_FILE_TEST_IS_SYMLINK))
        return false;
    g_autofree char *from = path_real(folder), *to = path_real(child);
    return from && to && path_is_within(from, to);
}

bool tree_copy(const char *from, const char *to, GError **error) {
    if (!g_file_test(from, G_FILE_TEST_IS_DIR))
        return copy_file(from, to, error);
    g_autoptr(GPtrArray) names = folder_list(from, error);
    if (!names || !folder_create(to, error))
        return false;
    for (size_t i = 0; i < names->len; i++) {
        g_autofree char *source = g_build_filename(from, names->pdata[i], NULL);
        g_autofree char *target = g_build_filename(to, names->pdata[i], NULL);
        if (leads_back(from, source))
            return fail(error, "cannot copy %s, which is a link to a folder that holds it", source);
        if (!leads_nowhere(source) && !tree_copy(source, target, error))
            return false;
    }
    return true;
}

static char *hash_digits(XXH128_hash_t hash) {
    return g_strdup_printf("%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

static bool hash_file_into(XXH3_state_t *state, const char *path) {
    enum { CHUNK_BYTES = 1 << 16 };
    struct stat status;
    g_auto(Fd) fd = file_open(path, &status, NULL);
    g_autofree char *bytes = g_malloc(CHUNK_BYTES);
    ssize_t count = -1;
    while (fd >= 0 && (count = read(fd, bytes, CHUNK_BYTES)) > 0)
        XXH3_128bits_update(state, bytes, count);
    return count == 0;
}

static bool hash_into(XXH3_state_t *state, const char *path) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return hash_file_into(state, path);
    g_autoptr(GPtrArray) names = folder_list(path, NULL);
    for (size_t i = 0; names && i < names->len; i++) {
        g_autofree char *child = g_build_filename(path, names->pdata[i], NULL);
        if (leads_nowhere(child))
            continue;
        XXH3_128bits_update(state, names->pdata[i], strlen(names->pdata[i]) + 1);
        if (!hash_into(state, child))
            return false;
    }
    return names != NULL;
}

static char *hash_afresh(const char *path) {
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset(state);
    char *digits = hash_into(state, path) ? hash_digits(XXH3_128bits_digest(state)) : NULL;
    XXH3_freeState(state);
    return digits;
}

/* What tells this state of a large file from any other, or NULL. The clock that stamps files is coarse, so
 * one that has only just changed could change again unseen. */
static char *settled_identity(const char *path) {
    enum { LARGE_BYTES = 8 << 20, SETTLING_US = 2 * G_USEC_PER_SEC };
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size < LARGE_BYTES)
        return NULL;
    gint64 changed_us = status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000;
    return g_get_real_time() - changed_us < SETTLING_US
               ? NULL
               : g_strdup_printf("%ju %ju %jd %jd", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                                 (intmax_t)status.st_size, (intmax_t)changed_us);
}

/* A run hashes its inputs for the record, and again for the page. */
char *tree_hash(const char *path) {
    static GData *known;
    file_note_read(path);
    g_autofree char *identity = settled_identity(path);
    char *hash = identity ? g_strdup(g_datalist_get_data(&known, identity)) : NULL;
    if (!hash && (hash = hash_afresh(path)) && identity)
        g_datalist_set_data_full(&known, identity, g_strdup(hash), g_free);
    return hash;
}

char *bytes_hash(const void *bytes, size_t length) {
    return hash_digits(XXH3_128bits(bytes, length));
}
