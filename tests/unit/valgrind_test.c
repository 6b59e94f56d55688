/* The readers of Massif and memcheck, on what they wrote (tests/formats/). Run from the project's root. */
#include "test.h"

#include "model/profile.h"
#include "readers/reader.h"
#include "reading.h"

#define HEAD "desc: (none)\ncmd: ./a\ntime_unit: ms\n"
#define SNAPSHOT(bytes, tree)                                                                                \
    "snapshot=0\ntime=1500\nmem_heap_B=" bytes "\nmem_heap_extra_B=8\nmem_stacks_B=2\nheap_tree=" tree "\n"

static double weight_of(const Value *value, const char *name) {
    g_autofree bool *chosen = profile_match(value->profile, name);
    assert_non_null(chosen);
    return profile_tally(value->profile, chosen).weight;
}

TEST(massif_gives_the_same_peak_in_every_time_unit) {
    static const char *const files[][2] = {
        {"massif-i.out", "instructions"}, {"massif-ms.out", "time"}, {"massif-B.out", "turnover"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(Value) peak = read_file(files[i][0], "massif");
        assert_string_equal(table_name(value_get(peak, "timeline")->table, 0), files[i][1]);
        assert_near(number_at(value_get(peak, "timeline"), "heap", 1), 20000, 0);
        assert_near(value_get_number(peak, "peak_heap"), 100000, 0);
        assert_near(weight_of(peak, "main"), 100000, 0);
        assert_near(weight_of(peak, "outer"), 60000, 0);
        assert_near(weight_of(peak, "inner"), 80000, 0);
        assert_string_equal(peak->profile->frames[peak->profile->nodes[1].frame].name, "main");
        assert_null(value_get(peak, "caution"));
    }
}

TEST(massifs_pages_add_up_to_its_peak) {
    g_autoptr(Value) peak = read_file("massif-pages.out", "massif");
    assert_string_equal(peak->profile->event, "Mapped memory");
    assert_true(value_get_number(peak, "peak_heap") > 1e6);
    assert_near(profile_total(peak->profile).weight, value_get_number(peak, "peak_heap"), 0);
}

TEST(a_tree_from_before_the_peak_comes_with_a_caution) {
    g_autoptr(Value) peak = read_text(
        HEAD SNAPSHOT(
            "50", "detailed") "n2: 50 (heap allocation functions)\n"
                              " n0: 45 0x1: f(int (*)()) (a.cc:1)\n n0: 5 in 2 places, all below\n" SNAPSHOT(
                                  "200", "empty"),
        NULL);
    assert_near(weight_of(peak, "f(int (*)())"), 45, 0);
    assert_near(weight_of(peak, "[below threshold]"), 5, 0);
    assert_near(number_at(value_get(peak, "timeline"), "time", 0), 1.5, 0);
    assert_near(value_get_number(peak, "peak_total"), 210, 0);
    assert_contains(value_get_text(peak, "caution"), "only 25%");
}

TEST(a_damaged_massif_file_is_refused) {
    assert_refused(HEAD, NULL, "no snapshots");
    assert_refused(HEAD "snapshot=0\ntime=0\n", NULL, "cut short");
    assert_refused(HEAD SNAPSHOT("5x", "empty"), NULL, "lacks");
    assert_refused(HEAD SNAPSHOT("5", "peak") "n2: 5 (heap)\n n0: 3 0x1: f (a.c:1)\n", NULL, "cut short");
    assert_refused(HEAD SNAPSHOT("5", "empty") HEAD, NULL, "second run");
}

TEST(memcheck_tells_the_kinds_of_leak_apart) {
    g_autoptr(Value) heap = read_file("memcheck.txt", "memcheck");
    static const struct {
        const char *name;
        double number;
    } truth[] = {{"allocations", 6},      {"frees", 3},
                 {"allocated", 100137},   {"in_use", 137},
                 {"in_use_blocks", 3},    {"definitely_lost", 100},
                 {"indirectly_lost", 30}, {"possibly_lost", 0},
                 {"still_reachable", 7},  {"errors", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(truth); i++)
        assert_near(value_get_number(heap, truth[i].name), truth[i].number, 0);
}

TEST(leaks_are_zero_only_if_memcheck_says_so) {
    g_autoptr(Value) clean = read_file("memcheck-clean.txt", "memcheck");
    assert_near(value_get_number(clean, "definitely_lost"), 0, 0);
    g_autoptr(Value) unchecked =
        read_text("==1== HEAP SUMMARY:\n==1==  in use at exit: 8 bytes in 1 blocks\n", NULL);
    assert_int_equal(value_get(unchecked, "definitely_lost")->type, VALUE_UNAVAILABLE);
    assert_refused("==1== HEAP SUMMARY:\n==2== HEAP SUMMARY:\n", NULL, "second process");
    assert_refused("==1== Memcheck, a memory error detector\n", NULL, "no summary");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(massif_gives_the_same_peak_in_every_time_unit),
        cmocka_unit_test(massifs_pages_add_up_to_its_peak),
        cmocka_unit_test(a_tree_from_before_the_peak_comes_with_a_caution),
        cmocka_unit_test(a_damaged_massif_file_is_refused),
        cmocka_unit_test(memcheck_tells_the_kinds_of_leak_apart),
        cmocka_unit_test(leaks_are_zero_only_if_memcheck_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
