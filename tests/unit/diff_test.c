#include "test.h"

#include "draw/diff.h"

TEST(equal_lines_give_nothing) {
    assert_new_string(diff_unified("a\nb\n", "a\nb"), "");
    assert_new_string(diff_unified("", ""), "");
}

TEST(an_empty_side_starts_at_line_zero) {
    assert_new_string(diff_unified("", "a\n"), "@@ -0,0 +1,1 @@\n+a\n");
    assert_new_string(diff_unified("a\nb\n", ""), "@@ -1,2 +0,0 @@\n-a\n-b\n");
}

TEST(distant_changes_get_a_hunk_each) {
    assert_new_string(diff_unified("1\n2\n3\n4\n5\n6\n7\n8\n9\n", "new\n1\n2\n3\n4\n5\n6\n7\n8\nlast\n"),
                      "@@ -1,3 +1,4 @@\n+new\n 1\n 2\n 3\n@@ -6,4 +7,4 @@\n 6\n 7\n 8\n-9\n+last\n");
}

TEST(a_moved_line_leaves_the_others_alone) {
    assert_new_string(diff_unified("x\na\nb\n", "a\nb\nx\n"), "@@ -1,3 +1,3 @@\n-x\n a\n b\n+x\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_lines_give_nothing),
        cmocka_unit_test(an_empty_side_starts_at_line_zero),
        cmocka_unit_test(distant_changes_get_a_hunk_each),
        cmocka_unit_test(a_moved_line_leaves_the_others_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
