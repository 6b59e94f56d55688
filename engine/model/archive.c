#include "model/archive.h"

#include "os/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 30 };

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

Archive *archive_read(const char *folder, GError **error) {
    g_autoptr(Archive) archive = archive_new();
    g_autoptr(GPtrArray) names = folder_list(folder, error);
    for (size_t i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        /* A link in a stranger's record could put any file of the reader's on the page. */
        if (g_file_test(path, G_FILE_TEST_IS_SYMLINK) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        GBytes *file = file_read(path, LARGEST_FILE, error);
        if (!file)
            return NULL;
        g_hash_table_insert(archive, g_strdup(names->pdata[i]), file);
    }
    return names ? g_steal_pointer(&archive) : NULL;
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

static bool put_in_place(Archive *archive, const char *folder, unsigned rename_flags, GError **error) {
    g_autofree char *draft = g_strconcat(folder, ".draft-XXXXXX", NULL);
    if (!g_mkdtemp_full(draft, 0777))
        return fail_errno(error, "cannot create %s", folder);
    bool placed =
        write_files(archive, draft, error) && renameat2(AT_FDCWD, draft, AT_FDCWD, folder, rename_flags) == 0;
    if (!placed)
        fail_errno(error, "cannot create %s", folder);
    tree_remove(draft, NULL);
    return placed;
}

bool archive_write(Archive *archive, const char *folder, GError **error) {
    return put_in_place(archive, folder, 0, error);
}

bool archive_replace(Archive *archive, const char *folder, GError **error) {
    return put_in_place(archive, folder, g_file_test(folder, G_FILE_TEST_EXISTS) ? RENAME_EXCHANGE : 0,
                        error);
}
