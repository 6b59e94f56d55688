#include "os/path.h"

#include "os/file.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

char *path_real(const char *path) {
    return realpath(path, NULL);
}

char *path_from(const char *folder, const char *path) {
    return g_path_is_absolute(path) || g_str_equal(folder, ".") ? g_strdup(path)
                                                                : g_build_filename(folder, path, NULL);
}

bool path_is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return g_str_has_prefix(path, folder) && (length == 1 || !path[length] || path[length] == '/');
}

char *path_relative(const char *folder, const char *path) {
    GString *way = g_string_new(NULL);
    g_autofree char *common = g_strdup(folder);
    while (!path_is_within(path, common)) {
        char *slash = strrchr(common, '/');
        slash[slash == common] = '\0';
        g_string_append(way, "../");
    }
    const char *rest = path + strlen(common);
    return g_string_free(g_string_append(way, rest + (*rest == '/')), FALSE);
}

char *path_git_tree(const char *folder) {
    g_autofree char *candidate = g_strdup(folder);
    for (char *slash; (slash = strrchr(candidate, '/')); *slash = '\0') {
        g_autofree char *git = g_build_filename(candidate, ".git", NULL);
        if (g_file_test(git, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&candidate);
    }
    return NULL;
}

char *path_project_root(void) {
    g_autofree char *folder = path_real(".") ?: g_get_current_dir();
    return path_git_tree(folder) ?: g_steal_pointer(&folder);
}

bool path_check_under_root(const char *path, const char *root, GError **error) {
    file_note_read(path);
    g_autofree char *real = path_real(path);
    if (!real)
        return fail_errno(error, "cannot read %s", path);
    if (!path_is_within(real, root) || strstr(real + strlen(root), "/.git/"))
        return fail(error,
                    "%s is outside the project, so it is not put on the page; copy it in, or give --root",
                    path);
    return true;
}

static int by_version(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *matches_of_type(const char *folder, const char *name, GFileTest type) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *literal = path_from(folder, name);
    if (g_file_test(literal, G_FILE_TEST_EXISTS)) {
        g_ptr_array_add(names, g_strdup(name));
        return names;
    }
    g_autofree char *start = g_path_is_absolute(name) ? g_strdup("") : g_strconcat(folder, "/", NULL);
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (const char *c = start; *c; c++)
        g_string_append_printf(pattern, strchr("*?[\\", *c) ? "\\%c" : "%c", *c);
    glob_t found = {0};
    glob(g_string_append(pattern, name)->str, GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (g_str_has_prefix(found.gl_pathv[i], start) && g_file_test(found.gl_pathv[i], type))
            g_ptr_array_add(names, g_strdup(found.gl_pathv[i] + strlen(start)));
    globfree(&found);
    g_ptr_array_sort(names, by_version);
    return names;
}

GPtrArray *path_matches(const char *folder, const char *name) {
    return matches_of_type(folder, name, G_FILE_TEST_IS_REGULAR);
}

GPtrArray *path_matching_folders(const char *folder, const char *name) {
    return matches_of_type(folder, name, G_FILE_TEST_IS_DIR);
}
