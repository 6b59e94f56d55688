#include "profile/catalog.h"

#include "os/file.h"

#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each holds descriptors, and a test suite may run thousands of programs. Those in use always stay. */
enum { MOST_BINARIES_KEPT = 128 };

struct Catalog {
    char *debug_folder;
    GHashTable *binaries; /* by identity */
};

Catalog *catalog_new(const char *debug_folder) {
    Catalog *catalog = g_new(Catalog, 1);
    catalog->debug_folder = g_strdup(debug_folder ? debug_folder : "/usr/lib/debug");
    catalog->binaries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)binary_unref);
    return catalog;
}

void catalog_free(Catalog *catalog) {
    g_hash_table_unref(catalog->binaries);
    g_free(catalog->debug_folder);
    g_free(catalog);
}

/* The kernel gives every process the same vDSO, so the engine's own will do. */
static Image *open_vdso(void) {
    const ElfW(Ehdr) *header = GSIZE_TO_POINTER(getauxval(AT_SYSINFO_EHDR));
    if (!header)
        return NULL;
    g_auto(Fd) copy = memfd_create("vdso", MFD_CLOEXEC);
    ssize_t bytes = header->e_shoff + header->e_shnum * header->e_shentsize;
    return write(copy, header, bytes) == bytes ? image_new(g_steal_fd(&copy)) : NULL;
}

static bool is_same_file(const Image *image, const MappedFile *file) {
    struct stat status;
    if (!file->build_id_bytes)
        return fstat(image->fd, &status) == 0 && status.st_ino == file->inode;
    g_autoptr(GBytes) id = g_bytes_new_static(file->build_id, file->build_id_bytes);
    return image->build_id && g_bytes_equal(image->build_id, id);
}

static Image *open_mapped(pid_t pid, const MappedFile *file) {
    if (g_str_equal(file->path, "[vdso]"))
        return open_vdso();
    g_autofree char *in_its_root = g_strdup_printf("/proc/%d/root%s", pid, file->path);
    g_autofree char *even_if_deleted = g_strdup_printf("/proc/%d/exe", pid);
    const char *const paths[] = {file->path, in_its_root, even_if_deleted};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        if (!g_file_test(paths[i], G_FILE_TEST_IS_REGULAR))
            continue;
        g_autoptr(Image) image = image_open(paths[i]);
        if (image && is_same_file(image, file))
            return g_steal_pointer(&image);
    }
    return NULL;
}

/* The time counts too: a rebuilt file often gets its old inode, and a stripped one keeps its build id. */
static char *identity(const MappedFile *file) {
    struct stat status = {0};
    stat(file->path, &status);
    g_autofree char *id = g_base64_encode(file->build_id, file->build_id_bytes);
    return g_strdup_printf("%s %ju %jd.%ld %s", id, (uintmax_t)file->inode, (intmax_t)status.st_mtim.tv_sec,
                           status.st_mtim.tv_nsec, file->path);
}

static gboolean is_unused(G_GNUC_UNUSED void *key, void *binary, G_GNUC_UNUSED void *data) {
    return !binary_is_shared(binary);
}

Binary *catalog_find(Catalog *catalog, pid_t pid, const MappedFile *file) {
    if (g_str_equal(file->path, "//anon"))
        return binary_new(NULL, "[unknown]", NULL);
    g_autofree char *key = identity(file);
    Binary *binary = g_hash_table_lookup(catalog->binaries, key);
    if (binary)
        return binary_ref(binary);
    Image *image = open_mapped(pid, file);
    binary = binary_new(image, file->path, catalog->debug_folder);
    if (g_hash_table_size(catalog->binaries) >= MOST_BINARIES_KEPT)
        g_hash_table_foreach_remove(catalog->binaries, is_unused, NULL);
    if (image)
        g_hash_table_insert(catalog->binaries, g_steal_pointer(&key), binary_ref(binary));
    return binary;
}
