#include "test.h"

#include "profile/space.h"

#include <sys/stat.h>
#include <unistd.h>

enum { ADDRESSES = 64, ROUNDS = 300 };

TEST(the_latest_mapping_of_an_address_wins) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Space) space = space_new();
    uint64_t offsets[ADDRESSES] = {0};
    for (uint64_t round = 1; round <= ROUNDS; round++) {
        int start = g_rand_int_range(random, 0, ADDRESSES);
        int end = g_rand_int_range(random, start, MIN(start + 12, ADDRESSES)) + 1;
        space_map(space, (Span){start, end}, round * ADDRESSES, binary_new(NULL, "/gone/library.so", NULL));
        for (int address = start; address < end; address++)
            offsets[address] = round * ADDRESSES + address - start;
        g_autoptr(Space) child = space_copy(space);
        for (int address = 0; address < ADDRESSES; address++) {
            const Site *site = space_site(child, address);
            assert_int_equal(site ? site->offset : 0, offsets[address]);
        }
    }
    assert_string_equal(space_site(space, ADDRESSES / 2)->function, "[library.so]");
}

/* Each spelling of the path counts as another file. */
TEST(a_binary_in_use_is_read_once_however_many_others_come) {
    Catalog *catalog = catalog_new(NULL);
    g_autoptr(GString) path = g_string_new("/proc/self/exe");
    struct stat status;
    assert_int_equal(stat(path->str, &status), 0);
    MappedFile first = {"/proc/self/exe", .inode = status.st_ino};
    Binary *held = catalog_find(catalog, getpid(), &first);
    for (int i = 0; i < ROUNDS; i++) {
        MappedFile other = {g_string_prepend_c(path, '/')->str, .inode = status.st_ino};
        binary_unref(catalog_find(catalog, getpid(), &other));
    }
    Binary *again = catalog_find(catalog, getpid(), &first);
    assert_ptr_equal(again, held);
    binary_unref(again);
    binary_unref(held);
    catalog_free(catalog);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_latest_mapping_of_an_address_wins),
        cmocka_unit_test(a_binary_in_use_is_read_once_however_many_others_come),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
