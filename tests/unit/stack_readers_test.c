/* The readers of stacks, judged by the folded stacks that they give. */
#include "test.h"

#include "model/folded.h"
#include "readers/reader.h"
#include "reading.h"

static char *folded(const Value *value) {
    assert_int_equal(value->type, VALUE_PROFILE);
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    folded_write(out, value->profile);
    fclose(out);
    return text;
}

static void assert_folds(const char *text, const char *option, const char *expected) {
    g_autoptr(Value) value = read_text(text, option);
    g_autofree char *stacks = folded(value);
    assert_string_equal(stacks, expected);
}

static FrameKind kind_of(const Value *value, const char *name) {
    uint32_t i = 0;
    while (i < value->profile->frame_count && !g_str_equal(value->profile->frames[i].name, name))
        i++;
    return i < value->profile->frame_count ? value->profile->frames[i].kind : FRAME_KINDS;
}

static const char two_events[] =
    "[db] writer 2 70/71 [003] 5.000100:        400 cpu-clock:u: \n"
    "\tffffffff81000010 do_read+0x1 ([kernel.kallsyms])\n"
    "\t            1010 Map<int (*)(int)>::operator()(int) const+0x2c (inlined)\n"
    "\t            1020 operator+ (/srv/my app/db (deleted))\n"
    "\n"
    "db 70/70 [000] 5.000200:          9 page-faults:u: \n"
    "\t            1020 operator+ (/srv/my app/db (deleted))\n"
    "\n"
    "db 70/70 [000] 5.000300:        100 cpu-clock:u: \n"
    "\t            2020 [unknown] (/lib/libm.so.6)\n"
    "\t            3030 La/B;::run (/tmp/perf-70.map)";

TEST(names_survive_whole_and_the_last_sample_counts) {
    assert_folds(two_events, NULL,
                 "[db] writer 2;operator+;Map<int (*)(int)>::operator()(int) const;do_read 400\n"
                 "db;La/B:::run;[libm.so.6] 100\n");
    g_autoptr(Value) value = read_text(two_events, NULL);
    assert_int_equal(kind_of(value, "do_read"), FRAME_KERNEL);
    assert_int_equal(kind_of(value, "La/B;::run"), FRAME_JIT);
    assert_int_equal(kind_of(value, "Map<int (*)(int)>::operator()(int) const"), FRAME_INLINED);
    assert_near(profile_total(value->profile).weight * value->profile->factor, 500e-9, 1e-15);
    assert_near(value_get_number(value, "samples"), 2, 0);
}

TEST(the_tail_of_a_sample_is_no_event) {
    assert_folds("\t            1020 main (/bin/db)\n\n"
                 "db 70 5.000300:        100 cpu-clock:u: \n\t            2020 work (/bin/db)\n",
                 NULL, "db;work 100\n");
}

TEST(further_events_are_kept_apart) {
    assert_folds(two_events, "event=page-faults", "db;operator+ 9\n");
    assert_refused(two_events, "event=cycles", "it has cpu-clock:u, page-faults:u");
    g_autoptr(Value) value = read_text(two_events, NULL);
    assert_near(profile_total(value_get(value, "page_faults")->profile).weight, 9, 0);
}

TEST(fields_may_be_left_out) {
    assert_folds("sshd: me 12 cycles: \n\t10 f (/a)\n", NULL, "sshd: me;f 1\n");
    assert_folds("app    12       3000 cycles: \n\t10 f\n", NULL, "app;f 3000\n");
    assert_folds("\n\t              10 f\n\t              20 g\n\n\t              10 f\n", NULL,
                 "f 1\ng;f 1\n");
    assert_folds("              dd 12 1.5:          7 cycles:      10 f+0x1 (/a)\n"
                 "              dd 12 1.6:          8 cycles:      20 g+0x1 (/a)\n",
                 NULL, "dd;f 7\ndd;g 8\n");
    assert_folds("              dd    12               10 f\n              dd    12               10 f\n",
                 NULL, "dd;f 2\n");
    assert_folds("a 1 [000] 1.5: sched:sched_switch: prev_comm=a\n\t10 f (/a)\n  a.c:3\n\t20 g (/a)\n", NULL,
                 "a;g;f 1\n");
    assert_folds("a 1 1.5: cycles: \r\n    10 f (/a)\r\n    20 g (/a)\r\n", NULL, "a;g;f 1\n");
}

TEST(unreadable_lines_are_counted_and_the_first_is_named) {
    static const char *const texts[] = {"a 1 1.5: cycles: \n\t10 f (/a)\n\noops, torn\n\t20 g (/a)\n",
                                        "a;b 1\na;c 2\n\noops, torn\na;d -1\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Input) input = input_from_bytes(texts[i], strlen(texts[i]), "f");
        g_autoptr(Value) value = reader_read(NULL, input, NULL, NULL, NULL);
        assert_non_null(value);
        assert_int_equal(input->unreadable, 2);
        assert_string_equal(input->first_unreadable, "f:4: oops, torn");
    }
}

TEST(suffixes_give_the_kinds_of_folded_frames) {
    const char *text = "[main tid=7];A.run_[j];A.get_[i];read_[k] 2\n[main tid=7];A.run_[j] 0.5\n";
    assert_folds(text, NULL, "[main tid=7];A.run 0.5\n[main tid=7];A.run;A.get;read 2\n");
    g_autoptr(Value) value = read_text(text, NULL);
    assert_int_equal(kind_of(value, "[main tid=7]"), FRAME_PROCESS);
    assert_int_equal(kind_of(value, "A.run"), FRAME_JIT);
    assert_int_equal(kind_of(value, "A.get"), FRAME_INLINED);
    assert_int_equal(kind_of(value, "read"), FRAME_KERNEL);
}

/* The names are prefixes of one another, and there are more distinct lines than the memos hold. */
TEST(random_stacks_fold_alike_from_either_format) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) script = g_string_new(NULL);
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autoptr(GHashTable) distinct = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int sample = 0; sample < 30000; sample++) {
        g_autoptr(GString) stack = g_string_new(NULL);
        g_string_append(script, "\napp 1 1.5:          3 cycles: \n");
        for (int depth = g_rand_int_range(random, 1, 8); depth > 0; depth--) {
            const char *name = &"ffff"[g_rand_int_range(random, 0, 4)];
            g_string_append_printf(script, "\t%x %s (/a)\n", g_rand_int(random), name);
            g_string_prepend_c(g_string_prepend(stack, name), ';');
        }
        g_string_append_printf(lines, "app%s 3\n", stack->str);
        g_hash_table_add(distinct, g_strdup(stack->str));
    }
    g_autoptr(Value) value = read_text(lines->str, NULL);
    g_autofree char *expected = folded(value);
    size_t count = 0;
    for (const char *at = expected; *at; at++)
        count += *at == '\n';
    assert_int_equal(count, g_hash_table_size(distinct));
    assert_near(profile_total(value->profile).weight, 90000, 0);
    assert_folds(script->str, NULL, expected);
}

TEST(bpftrace_gives_a_profile_a_map) {
    const char *text =
        "Attaching 2 probes...\n\n@start[7]: 99\n@ns[\n    schedule+39\n,\n    0x7f10\n    add+4\n"
        ", my app]: 30\n@calls[sh, \n\t7f0011223344 read+8 (/lib/libc.so)\n]: 2\n";
    assert_folds(text, NULL, "my app;add;[unknown];schedule 30\n");
    assert_folds(text, "event=calls", "sh;read 2\n");
}

TEST(bcc_gives_time_when_its_banner_does) {
    const char *text = "Tracing off-CPU time (us) of all threads.\n^C\n    schedule\n    --\n    b'read'\n"
                       "    -                my app (12)\n        250\n";
    assert_folds(text, NULL, "my app;read;schedule 250\n");
    g_autoptr(Value) value = read_text(text, NULL);
    assert_near(value->profile->factor, 1e-6, 0);
    assert_int_equal(kind_of(value, "schedule"), FRAME_KERNEL);
}

TEST(tables_and_code_are_not_stacks) {
    g_autoptr(Value) table = read_text("host;name\na;web 1\nb;web 2\n", NULL);
    assert_int_equal(table->type, VALUE_TABLE);
    assert_refused("#include <stdio.h>\nint a, b;\nint c, d;\nint e, f;\n", NULL, "the formats are");
    assert_refused("<!DOCTYPE html>\n<p>one, two</p>\n<p>three, four</p>\n<p>five, six</p>\n", NULL,
                   "the formats are");
}

TEST(bpftrace_loses_no_entry_without_a_stack) {
    g_autoptr(Value) real = read_file("bpftrace.txt", "bpftrace");
    assert_new_string(folded(real), "prog;heavy 30000\nprog;light 10000\n");
    assert_folds("@[]: 1\n@[\n\te2345 0xe2345 (/bin/prog)\n]: 2\n", NULL, "[prog] 2\n[unknown] 1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_survive_whole_and_the_last_sample_counts),
        cmocka_unit_test(the_tail_of_a_sample_is_no_event),
        cmocka_unit_test(further_events_are_kept_apart),
        cmocka_unit_test(fields_may_be_left_out),
        cmocka_unit_test(unreadable_lines_are_counted_and_the_first_is_named),
        cmocka_unit_test(suffixes_give_the_kinds_of_folded_frames),
        cmocka_unit_test(random_stacks_fold_alike_from_either_format),
        cmocka_unit_test(bpftrace_gives_a_profile_a_map),
        cmocka_unit_test(bcc_gives_time_when_its_banner_does),
        cmocka_unit_test(tables_and_code_are_not_stacks),
        cmocka_unit_test(bpftrace_loses_no_entry_without_a_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
