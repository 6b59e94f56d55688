#include "test.h"

#include "profile/demangle.h"

TEST(clones_fold_into_their_function) {
    assert_new_string(demangle("parse.constprop.0.isra.0"), "parse");
    assert_new_string(demangle("parse.part.0.cold"), "parse");
    assert_new_string(demangle("memcpy@@GLIBC_2.14"), "memcpy");
    assert_new_string(demangle("main.coldStart"), "main.coldStart");
}

TEST(parameters_and_hashes_are_dropped) {
    assert_new_string(demangle("_ZN6shapes6SquareIiE4areaEi.cold"), "shapes::Square<int>::area");
    assert_new_string(demangle("_ZN4core3fmt5write17h0123456789abcdefE.llvm.42"), "core::fmt::write");
    assert_new_string(demangle("_RNvCs1234_7mycrate4work"), "mycrate::work");
    assert_new_string(demangle("_Znonsense"), "_Znonsense");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clones_fold_into_their_function),
        cmocka_unit_test(parameters_and_hashes_are_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
