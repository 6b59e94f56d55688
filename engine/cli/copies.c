#include "cli/copies.h"

#include "os/file.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    GBytes *bytes;
    bool is_executable, is_there;
} Copy;

static int compare_paths(const void *a, const void *b, G_GNUC_UNUSED void *data) {
    return strcmp(a, b);
}

static void copy_free(void *data) {
    Copy *copy = data;
    g_bytes_unref(copy->bytes);
    g_free(copy);
}

Copies *copies_new(void) {
    return g_tree_new_full(compare_paths, NULL, g_free, copy_free);
}

static void add(Copies *copies, const char *path, Copy copy) {
    g_tree_insert(copies, g_strdup(path), g_memdup2(&copy, sizeof copy));
}

void copies_add(Copies *copies, const char *path, GBytes *bytes, bool is_executable) {
    add(copies, path, (Copy){g_bytes_ref(bytes), is_executable, .is_there = false});
}

void copies_add_shared(Copies *copies, const char *path, GBytes *bytes, bool is_executable) {
    g_autoptr(GBytes) there = file_read(path, g_bytes_get_size(bytes), NULL);
    add(copies, path, (Copy){g_bytes_ref(bytes), is_executable, there && g_bytes_equal(bytes, there)});
}

/* Whoever may read it. */
static bool let_execute(const char *path, GError **error) {
    struct stat status;
    return (stat(path, &status) == 0 && chmod(path, status.st_mode | (status.st_mode & 0444) >> 2) == 0) ||
           fail_errno(error, "cannot make %s executable", path);
}

static bool create(const char *path, const Copy *copy, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    return folder_create(folder, error) &&
           file_create(path, g_bytes_get_data(copy->bytes, NULL), g_bytes_get_size(copy->bytes), error) &&
           (!copy->is_executable || let_execute(path, error));
}

Status copies_write(Copies *copies) {
    g_autoptr(GError) error = NULL;
    for (GTreeNode *node = g_tree_node_first(copies); node; node = g_tree_node_next(node)) {
        const char *path = g_tree_node_key(node);
        const Copy *copy = g_tree_node_value(node);
        if (!copy->is_there && g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)) {
            fail(&error, "%s exists, so nothing was written; move it, or choose another place", path);
            return say_error(error, STATUS_INVALID);
        }
    }
    for (GTreeNode *node = g_tree_node_first(copies); node; node = g_tree_node_next(node)) {
        const char *path = g_tree_node_key(node);
        const Copy *copy = g_tree_node_value(node);
        if (copy->is_there)
            say("%s is there already, and is the same", path);
        else if (create(path, copy, &error))
            puts(path);
        else
            return say_error(error, STATUS_PROBLEM);
    }
    return STATUS_WELL;
}
