/* Records on a file system that lacks what NFS and a VM's shared folders do. The functions of libc that are
 * defined here stand in for it. */
#include "test.h"

#include "model/store.h"
#include "os/file.h"

#include <errno.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

static int file_sync_errno;
static size_t drafts_synced;

static int refuse(int cause) {
    errno = cause;
    return cause ? -1 : 0;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags) {
    return flags ? refuse(EINVAL) : renameat(from_folder, from, to_folder, to);
}

int flock(G_GNUC_UNUSED int fd, G_GNUC_UNUSED int operation) {
    return refuse(ENOLCK);
}

int fsync(int fd) {
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd), *path = g_file_read_link(link, NULL);
    drafts_synced += strstr(path, ".draft-") != NULL;
    return refuse(g_file_test(path, G_FILE_TEST_IS_DIR) ? EINVAL : file_sync_errno);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static int enter_scratch(void **state) {
    *state = g_dir_make_tmp(NULL, NULL);
    file_sync_errno = 0;
    drafts_synced = 0;
    return chdir(*state);
}

static int leave_scratch(void **state) {
    g_autofree char *folder = *state;
    return chdir("/") != 0 || !tree_remove(folder, NULL);
}

static bool write_text(const char *text, ArchiveWrite how, GError **error) {
    g_autoptr(Archive) archive = archive_new();
    archive_add(archive, "a", g_strdup(text));
    archive_add(archive, text, g_strdup(""));
    return archive_write(archive, "kept", how, error);
}

static size_t entries_in(const char *folder) {
    g_autoptr(GPtrArray) names = folder_list(folder, NULL);
    return names->len;
}

TEST(a_record_is_replaced_where_names_cannot_be_exchanged) {
    assert_true(write_text("old", ARCHIVE_REPLACE, NULL));
    assert_true(write_text("new", ARCHIVE_REPLACE, NULL));
    assert_new_string(file_read_text("kept/a", 9, NULL), "new");
    assert_int_equal(entries_in("kept"), 2);
    assert_int_equal(entries_in("."), 1);
}

TEST(a_record_gets_its_name_only_when_it_is_on_the_disk) {
    assert_true(write_text("old", ARCHIVE_CREATE, NULL));
    assert_int_equal(drafts_synced, 3);
    file_sync_errno = EDQUOT;
    g_autoptr(GError) error = NULL;
    assert_false(write_text("new", ARCHIVE_REPLACE, &error));
    assert_contains(error->message, g_strerror(EDQUOT));
    assert_new_string(file_read_text("kept/a", 9, NULL), "old");
    assert_int_equal(entries_in("."), 1);
}

TEST(a_run_needs_no_lock_and_mends_an_empty_marker) {
    g_autoptr(Store) first = store_open("out", "nb", "nb.md", STORE_RUN, NULL);
    assert_non_null(first);
    assert_int_equal(truncate("out/nb/.perfnote", 0), 0);
    g_autoptr(Store) second = store_open("out", "nb", "nb.md", STORE_RUN, NULL);
    assert_non_null(second);
    assert_null(store_open("out", "nb", "other/nb.md", STORE_READ, NULL));
}

TEST(the_limit_is_on_all_files_together) {
    enum { GIB = 1 << 30 };
    assert_true(write_text("b", ARCHIVE_CREATE, NULL));
    assert_int_equal(truncate("kept/a", GIB) | truncate("kept/b", GIB + 1), 0);
    g_autoptr(GError) error = NULL;
    assert_null(archive_read("kept", &error));
    assert_contains(error->message, "limit of 2 GiB");
    g_clear_error(&error);

    g_autoptr(Archive) archive = archive_new();
    g_hash_table_insert(archive, g_strdup("a"), g_bytes_new_static("", GIB));
    g_hash_table_insert(archive, g_strdup("b"), g_bytes_new_static("", GIB + 1));
    assert_false(archive_write(archive, "large", ARCHIVE_CREATE, &error));
    assert_contains(error->message, "limit of 2 GiB");
}

TEST(line_ends_that_git_changed_are_restored) {
    g_autoptr(Archive) written = archive_new();
    g_autofree char *changed = archive_add_unnamed(written, ".stacks", g_strdup("f main\n0 0\n"));
    g_autofree char *own = archive_add_unnamed(written, ".txt", g_strdup("a\r\n"));
    assert_true(archive_write(written, "kept", ARCHIVE_UNSYNCED, NULL));
    g_autofree char *path = g_build_filename("kept", changed, NULL);
    assert_true(g_file_set_contents(path, "f main\r\n0 0\r\n", -1, NULL));
    g_autoptr(Archive) cloned = archive_read("kept", NULL);
    assert_string_equal(archive_text(cloned, changed, NULL), "f main\n0 0\n");
    assert_string_equal(archive_text(cloned, own, NULL), "a\r\n");
}

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_record_is_replaced_where_names_cannot_be_exchanged),
        IN_SCRATCH(a_record_gets_its_name_only_when_it_is_on_the_disk),
        IN_SCRATCH(a_run_needs_no_lock_and_mends_an_empty_marker),
        IN_SCRATCH(the_limit_is_on_all_files_together),
        IN_SCRATCH(line_ends_that_git_changed_are_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
