#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void fd_clear(Fd *fd) {
    int cause = errno;
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
    errno = cause;
}

static void (*read_observer)(const char *path);

void file_observe_reads(void (*observer)(const char *path)) {
    read_observer = observer;
}

void file_note_read(const char *path) {
    if (read_observer)
        read_observer(path);
}

/* O_NONBLOCK, so that opening a FIFO is refused instead of waiting for ever. */
Fd file_open(const char *path, struct stat *status, GError **error) {
    file_note_read(path);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 || fstat(fd, status) != 0)
        fail_errno(error, "cannot read %s", path);
    else if (!S_ISREG(status->st_mode))
        fail(error, "cannot read %s: it is %s", path,
             S_ISDIR(status->st_mode) ? "a folder" : "not a regular file");
    else
        return fd;
    fd_clear(&fd);
    return -1;
}

GBytes *file_read(const char *path, size_t limit, GError **error) {
    struct stat status;
    g_auto(Fd) fd = file_open(path, &status, error);
    if (fd < 0)
        return NULL;
    size_t size = status.st_size;
    if (size > limit) {
        g_autofree char *most = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
        fail(error, "%s is larger than the limit of %s", path, most);
        return NULL;
    }
    g_autofree char *bytes = g_try_malloc(size + 1);
    if (!bytes) {
        fail(error, "cannot read %s: there is not enough memory", path);
        return NULL;
    }
    size_t length = 0;
    for (ssize_t count; length < size && (count = read(fd, bytes + length, size - length)); length += count) {
        if (count < 0) {
            fail_errno(error, "cannot read %s", path);
            return NULL;
        }
    }
    bytes[length] = '\0';
    return g_bytes_new_take(g_steal_pointer(&bytes), length);
}

char *file_read_text(const char *path, size_t limit, GError **error) {
    g_autoptr(GBytes) file = file_read(path, limit, error);
    if (!file)
        return NULL;
    size_t length;
    const char *bytes = g_bytes_get_data(file, &length);
    const char *invalid;
    if (!g_utf8_validate_len(bytes, length, &invalid)) {
        Place place = place_advance((Place){g_intern_string(path), 1, 1}, bytes, invalid - bytes);
        fail_at(error, place, "this is not UTF-8 text; save the file as UTF-8");
        return NULL;
    }
    char *text = g_malloc(length + 1);
    char *end = text;
    for (const char *at = bytes + (g_str_has_prefix(bytes, "\uFEFF") ? strlen("\uFEFF") : 0); *at; at++)
        if (at[0] != '\r' || at[1] != '\n')
            *end++ = *at == '\r' ? '\n' : *at;
    *end = '\0';
    return text;
}

char *file_read_kernel(const char *path) {
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strchomp(text) : NULL;
}

double kernel_number(const char *text, const char *key, size_t skipped) {
    const char *at = text ? strstr(text, key) : NULL;
    if (!at)
        return NAN;
    at += strlen(key);
    for (at += strspn(at, " \t"); skipped; skipped--) {
        at += strcspn(at, " \t\n");
        at += strspn(at, " \t");
    }
    return g_ascii_isdigit(*at) ? g_ascii_strtod(at, NULL) : NAN;
}

/* Closes FD, since a full disk may show only then. */
static bool write_and_close(int fd, const char *bytes, size_t length) {
    ssize_t count = 0;
    for (size_t done = 0; done < length && count >= 0; done += count)
        count = write(fd, bytes + done, length - done);
    if (count >= 0)
        return close(fd) == 0;
    fd_clear(&fd);
    return false;
}

bool file_create(const char *path, const char *bytes, size_t length, GError **error) {
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return (fd >= 0 && write_and_close(fd, bytes, length)) || fail_errno(error, "cannot write %s", path);
}

bool file_replace(const char *path, const char *bytes, size_t length, GError **error) {
    g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
    int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (fd >= 0 && write_and_close(fd, bytes, length) && rename(temporary, path) == 0)
        return true;
    fail_errno(error, "cannot write %s", path);
    if (fd >= 0)
        unlink(temporary);
    return false;
}

bool folder_create(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 || fail_errno(error, "cannot create the folder %s", path);
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *folder_list(const char *path, GError **error) {
    file_note_read(path);
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, by_name);
    return names;
}

/* EINVAL says that the file system cannot sync such a thing, and some shared folders say so of a folder. */
static bool sync_one(const char *path, GError **error) {
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    return (fd >= 0 && (fsync(fd) == 0 || errno == EINVAL)) || fail_errno(error, "cannot write %s", path);
}

bool folder_sync(const char *path, GError **error) {
    g_autoptr(GPtrArray) names = folder_list(path, error);
    for (size_t i = 0; names && i < names->len; i++) {
        g_autofree char *child = g_build_filename(path, names->pdata[i], NULL);
        if (!sync_one(child, error))
            return false;
    }
    return names && sync_one(path, error);
}
