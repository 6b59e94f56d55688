#include "os/workers.h"
#include "test.h"

#include <signal.h>

static GBytes *square_or_die(size_t index, G_GNUC_UNUSED void *data) {
    if (index % 7 == 3)
        raise(SIGKILL);
    return g_bytes_new(&(size_t){index * index}, sizeof(size_t));
}

TEST(a_crash_costs_only_its_own_item) {
    g_autoptr(GPtrArray) squares = workers_map(100, square_or_die, NULL, NULL);
    assert_int_equal(squares->len, 100);
    for (size_t i = 0; i < squares->len; i++) {
        if (i % 7 == 3)
            assert_null(squares->pdata[i]);
        else
            assert_int_equal(*(const size_t *)g_bytes_get_data(squares->pdata[i], NULL), i * i);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_crash_costs_only_its_own_item)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
