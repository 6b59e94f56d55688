#include "os/workers.h"
#include "test.h"

#include <signal.h>

static char *square_or_die(size_t index, G_GNUC_UNUSED void *data) {
    if (index % 7 == 3)
        raise(SIGKILL);
    return g_strdup_printf("%zu", index * index);
}

TEST(a_crash_costs_only_its_own_item) {
    g_autoptr(GPtrArray) texts = workers_map(100, square_or_die, NULL, NULL);
    assert_int_equal(texts->len, 100);
    for (size_t i = 0; i < texts->len; i++) {
        if (i % 7 == 3)
            assert_null(texts->pdata[i]);
        else
            assert_new_string(g_strdup_printf("%zu", i * i), texts->pdata[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_crash_costs_only_its_own_item)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
