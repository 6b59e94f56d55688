#include "model/archive.h"

#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_GIB = 2 };
static const size_t most_bytes = (size_t)MOST_GIB << 30;

Archive *archive_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

void archive_add(Archive *archive, const char *name, char *text) {
    g_hash_table_insert(archive, g_strdup(name), g_bytes_new_take(text, strlen(text)));
}

char *archive_add_unnamed(Archive *archive, const char *extension, char *text) {
    g_autofree char *hash = bytes_hash(text, strlen(text));
    char *name = g_strconcat(hash, extension, NULL);
    archive_add(archive, name, text);
    return name;
}

const char *archive_text(Archive *archive, const char *name, GError **error) {
    GBytes *file = name ? g_hash_table_lookup(archive, name) : NULL;
    if (!file)
        fail(error, "the file %s is missing", name ? name : "that it names");
    return file ? g_bytes_get_data(file, NULL) : NULL;
}

/* The regular files. A link in a stranger's record could put any file of the reader's on the page. */
static GPtrArray *list_files(const char *folder, GError **error) {
    g_autoptr(GPtrArray) names = folder_list(folder, error);
    size_t bytes = 0;
    for (size_t i = names ? names->len : 0; i-- > 0;) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        struct stat status;
        if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
            g_ptr_array_remove_index_fast(names, i);
        } else if ((bytes += status.st_size) > most_bytes) {
            fail(error, "it is larger than the limit of %d GiB", MOST_GIB);
            return NULL;
        }
    }
    return g_steal_pointer(&names);
}

/* Git on Windows checks text out with CRLF. A file that is named by its hash shows whether that happened.
 * Takes FILE. */
static GBytes *with_original_line_ends(GBytes *file, const char *name) {
    const char *text = g_bytes_get_data(file, NULL);
    if (!strstr(text, "\r\n"))
        return file;
    g_autofree char *original = g_malloc0(strlen(text) + 1);
    size_t length = 0;
    for (; *text; text++)
        if (text[0] != '\r' || text[1] != '\n')
            original[length++] = *text;
    g_autofree char *hash = bytes_hash(original, length);
    if (!g_str_has_prefix(name, hash))
        return file;
    g_bytes_unref(file);
    return g_bytes_new_take(g_steal_pointer(&original), length);
}

Archive *archive_read(const char *folder, GError **error) {
    g_autoptr(Archive) archive = archive_new();
    g_autoptr(GPtrArray) names = list_files(folder, error);
    for (size_t i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        GBytes *file = file_read(path, most_bytes, error);
        if (!file)
            return NULL;
        g_hash_table_insert(archive, g_strdup(names->pdata[i]),
                            with_original_line_ends(file, names->pdata[i]));
    }
    return names ? g_steal_pointer(&archive) : NULL;
}

static bool check_size(Archive *archive, GError **error) {
    size_t bytes = 0;
    g_autoptr(GList) files = g_hash_table_get_values(archive);
    for (const GList *file = files; file; file = file->next)
        bytes += g_bytes_get_size(file->data);
    return bytes <= most_bytes ||
           fail(error, "the record is larger than the limit of %d GiB; cut its data blocks down with keep=",
                MOST_GIB);
}

static bool write_files(Archive *archive, const char *folder, GError **error) {
    GHashTableIter files;
    g_hash_table_iter_init(&files, archive);
    for (void *name, *file; g_hash_table_iter_next(&files, &name, &file);) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!file_create(path, g_bytes_get_data(file, NULL), g_bytes_get_size(file), error))
            return false;
    }
    return true;
}

/* NFS and a VM's shared folders cannot exchange two names. There, FOLDER is missing for an instant. */
static bool replace_folder(const char *draft, const char *folder) {
    if (renameat2(AT_FDCWD, draft, AT_FDCWD, folder, RENAME_EXCHANGE) == 0)
        return true;
    g_autofree char *aside = g_strconcat(draft, "-old", NULL);
    if (rename(folder, aside) != 0)
        return errno == ENOENT && rename(draft, folder) == 0;
    if (rename(draft, folder) != 0) {
        int cause = errno;
        rename(aside, folder);
        errno = cause;
        return false;
    }
    tree_remove(aside, NULL);
    return true;
}

bool archive_write(Archive *archive, const char *folder, ArchiveWrite how, GError **error) {
    if (!check_size(archive, error))
        return false;
    g_autofree char *draft = g_strconcat(folder, ".draft-XXXXXX", NULL);
    if (!g_mkdtemp_full(draft, 0777))
        return fail_errno(error, "cannot create %s", folder);
    bool placed = write_files(archive, draft, error) &&
                  (how == ARCHIVE_UNSYNCED || folder_sync(draft, error)) &&
                  (how == ARCHIVE_REPLACE ? replace_folder(draft, folder) : rename(draft, folder) == 0);
    if (!placed)
        fail_errno(error, "cannot create %s", folder);
    tree_remove(draft, NULL);
    return placed;
}
