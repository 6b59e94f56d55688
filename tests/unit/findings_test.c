/* Replays tests/fuzz/findings/TARGET/NAME, each of which once broke the engine. A target aborts on a fault.
 */
#include "test.h"

#include "../fuzz/targets.h"
#include "os/file.h"
#include "os/path.h"

#include <unistd.h>

TEST(no_finding_returns) {
    g_autofree char *folder = path_real("tests/fuzz/findings");
    g_autoptr(GPtrArray) names = path_matches(folder, "*/*");
    assert_true(names->len > 0);
    g_autofree char *scratch = g_dir_make_tmp("perfnote-findings-XXXXXX", NULL);
    assert_int_equal(chdir(scratch), 0);
    for (size_t i = 0; i < names->len; i++) {
        g_autofree char *target_name = g_path_get_dirname(names->pdata[i]);
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        const FuzzTarget *target = fuzz_target_choose(target_name);
        g_autoptr(GBytes) bytes = file_read(path, G_MAXINT, NULL);
        assert_true(target && bytes);
        print_message("%s\n", (char *)names->pdata[i]);
        target->feed(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    }
    assert_true(tree_remove(scratch, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_finding_returns)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
