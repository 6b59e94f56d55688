#include "os/path.h"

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

char *path_project_root(void) {
    g_autofree char *folder = path_real(".") ?: g_get_current_dir();
    g_autofree char *candidate = g_strdup(folder);
    for (char *slash; (slash = strrchr(candidate, '/')); *slash = '\0') {
        g_autofree char *git = g_build_filename(candidate, ".git", NULL);
        if (g_file_test(git, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&candidate);
    }
    return g_steal_pointer(&folder);
}

bool path_check_under_root(const char *path, const char *root, GError **error) {
    g_autofree char *real = path_real(path);
    if (!real)
        return fail_errno(error, "cannot read %s", path);
    if (!path_is_within(real, root) || strstr(real + strlen(root), "/.git/"))
        return fail(error,
                    "%s is outside the project, so it is not put on the page; copy it in, or give --root",
                    path);
    return true;
}
