#include "test.h"

#include "profile/space.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_latest_mapping_of_an_address_wins)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
