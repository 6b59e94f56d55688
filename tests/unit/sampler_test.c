/* Profiles the programs in tests/subjects, whose true answers are known. Run from the project's root. */
#include "test.h"

#include "model/profile.h"
#include "os/clock.h"
#include "sampling.h"

#include <sched.h>

static const SamplerSettings usual = {.frequency_hz = 999, .user_only = true};
static const SamplerSettings without_debug_packages = {
    .frequency_hz = 999, .debug_folder = "/nonexistent", .user_only = true};

static void assert_callers(const SamplerSettings *settings, const char *line) {
    g_autoptr(Value) profile = profile_with(settings, line);
    assert_near(share(profile, ";callers;_start;*;main;sixty;strlen;"), 0.6, THREE_POINTS);
    assert_near(share(profile, ";callers;_start;*;main;thirty;strlen;"), 0.3, THREE_POINTS);
    assert_near(share(profile, ";callers;_start;*;main;ten;strlen;"), 0.1, THREE_POINTS);
    assert_near(profile_total(profile->profile).weight * profile->profile->factor, 0.5, 0.1);
    assert_near(field(profile, "cut"), 0, 3);
}

static void assert_scene(const char *line, const char *glob) {
    g_autoptr(Value) profile = profile_with(&without_debug_packages, line);
    assert_mostly(profile, glob);
    assert_near(field(profile, "cut"), 0, 3);
}

TEST(callers_of_libc_get_their_shares) {
    build(CALLERS "-g");
    assert_callers(&usual, "./callers");
    assert_callers(&without_debug_packages, "./callers");
    assert_callers(&usual, "sh -c './callers; true'");
    assert_callers(&usual, "time sh -c 'exec ./callers'");
}

TEST(however_the_program_is_linked) {
    const char *builds[] = {CALLERS "-no-pie -fno-pie -Wl,--build-id=none", CALLERS "-static",
                            CALLERS "-fno-plt", CALLERS "-g -fno-asynchronous-unwind-tables"};
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        build(builds[i]);
        assert_callers(&without_debug_packages, "./callers");
    }
}

TEST(a_stripped_function_is_not_named_after_a_neighbour) {
    build(CALLERS "-rdynamic -s");
    assert_scene("./callers", "*;main;[callers];strlen;");
}

TEST(a_linked_debug_file_is_read) {
    build(NAMED "-g -o split && objcopy --only-keep-debug split split.debug && strip split && "
                "objcopy --add-gnu-debuglink=split.debug split");
    assert_scene("./split", "*;main;work;+burn;");
}

TEST(frame_pointers_serve_without_unwind_tables) {
    build(NAMED "-O0 -fno-asynchronous-unwind-tables -fno-omit-frame-pointer -o plain");
    assert_scene("./plain", ";plain;_start;*;main;work;");
}

/* Where the two share a processor, each switch may move a sample from one to the other. So take many. */
TEST(threads_and_children_are_followed) {
    static const SamplerSettings often = {.frequency_hz = 4999, .user_only = true};
    build(SCENES);
    const char *lines[] = {"./scenes threads", "./scenes forks"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(Value) profile = profile_with(&often, lines[i]);
        assert_near(share(profile, ";scenes;*;three_parts;*"), 0.75, THREE_POINTS);
        assert_near(share(profile, ";scenes;*;one_part;*"), 0.25, THREE_POINTS);
        assert_near(field(profile, "cut"), 0, 3);
    }
}

TEST(no_frame_is_lost) {
    build(SCENES);
    assert_scene("./scenes inlining", "*;main;inlining;+folded_in;+burn;");
    assert_scene("./scenes signals", "*;main;signals;raise;*[signal];handler;+burn;");
    assert_scene("./scenes clocks", "*;main;clocks;*");
    assert_scene("./scenes tail_call", "*;main;tail_call;forwarder;strlen;");
}

TEST(inlined_functions_are_found_in_split_dwarf) {
    build(SCENES " -gsplit-dwarf");
    assert_scene("./scenes inlining", "*;main;inlining;+folded_in;+burn;");
}

TEST(libc_goes_by_its_public_names) {
    build(SCENES);
    assert_scene("./scenes pointer", "*;main;pointer;strlen;");
    const SamplerSettings *settings[] = {&usual, &without_debug_packages};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autoptr(Value) stubs = profile_with(settings[i], "./scenes stubs");
        assert_near(share(stubs, "*;main;stubs;strlen;") + share(stubs, "*;main;stubs;"), 1, THREE_POINTS);
        g_autoptr(Value) aliases = profile_with(settings[i], "./scenes aliases");
        assert_near(share(aliases, "*;aliases;*memcpy;"), 0.5, THREE_POINTS);
        assert_near(share(aliases, "*;aliases;*memmove;"), 0.5, THREE_POINTS);
        g_autoptr(Value) heap = profile_with(settings[i], "./scenes allocation");
        assert_true(share(heap, "*;allocation;malloc;*") + share(heap, "*;allocation;free;*") > 0.8);
    }
}

TEST(a_stack_deeper_than_the_copy_is_cut) {
    build(SCENES);
    g_autoptr(Value) profile = profile_with(&usual, "./scenes recursion");
    assert_near(share(profile, ";scenes;[cut];descend;descend;*"), 0.5, THREE_POINTS);
    assert_near(share(profile, ";scenes;_start;*;recursion;descend;*"), 0.5, THREE_POINTS);
    assert_near(field(profile, "cut") / field(profile, "samples"), 0.5, THREE_POINTS);
}

TEST(unused_stack_pages_cut_only_the_first_samples) {
    build(SCENES);
    g_autoptr(Value) profile = profile_with(&usual, "./scenes hole");
    assert_true(share(profile, "*;main;hole;*") > 0.75);
    g_autoptr(Value) orphaned = profile_with(&usual, "./scenes orphaned");
    assert_true(share(orphaned, "*;hole_in_thread;hole;*") > 0.75);
}

TEST(a_library_loaded_later_is_named) {
    build(SCENES " && " NAMED "-shared -fPIC -o plugin.so");
    assert_scene("./scenes plugin", "*;main;plugin;main;work;");
}

TEST(a_program_may_be_replaced_or_deleted) {
    build(SCENES " && " NAMED "-DNAME=first -o program && " NAMED "-DNAME=second -o next");
    g_autoptr(Value) profile = profile_with(&usual, "./program; cp next program; ./program; rm program");
    assert_near(share(profile, ";program;*;main;first;"), 0.5, THREE_POINTS);
    assert_near(share(profile, ";program;*;main;second;"), 0.5, THREE_POINTS);
    assert_scene("./scenes deletion", "*;main;deletion;one_part;+burn;");
}

TEST(cplusplus_is_demangled) {
    g_autofree char *compiler = g_find_program_in_path("c++");
    if (!compiler) {
        print_message("there is no C++ compiler\n");
        skip();
    }
    build("c++ -O2 -g \"$SUBJECTS/shapes.cc\" -o shapes");
    assert_scene("./shapes", "*;main;shapes::Square<int>::area;+shapes::Side::measure;+burn;");
}

/* Each run of 200 samples overflows the ring. The kernel reports a loss once there is room again. */
TEST(samples_that_find_no_room_are_counted) {
    build(NAMED "-o program");
    g_autofree char *processor = g_strdup_printf("%d", sched_getcpu());
    const char *argv[] = {"taskset", "-c", processor, "./program", NULL};
    g_autoptr(Process) process = process_new(&(Command){argv, .folder = folder}, NULL);
    g_autoptr(Events) events = events_open((Target){TARGET_COMMAND, .pid = process_launcher(process)},
                                           trigger_every_ns(1000ULL * 1000), NULL);
    for (int run = 0; run < 2; run++) {
        process_start(process);
        assert_true(process_wait(process, clock_after_ns(120), &(Exit){0}, NULL));
        g_ptr_array_unref(events_read(events));
    }
    assert_in_range(events_lost(events), 100, 400);
}

TEST(an_impossible_frequency_is_refused) {
    g_autoptr(GError) error = NULL;
    assert_null(sampler_new(NULL, &(SamplerSettings){.frequency_hz = 0}, &error));
    assert_contains(error->message, "choose a frequency");
}

static void *ask_as_in_a_container(void *error) {
    forbid_perf_events();
    return GINT_TO_POINTER(sampler_available(error));
}

TEST(a_refusal_names_its_cause_and_remedy) {
    g_autoptr(GError) error = NULL;
    assert_null(g_thread_join(g_thread_new("filtered", ask_as_in_a_container, &error)));
    assert_contains(error->message, "seccomp");
    assert_contains(error->message, "--cap-add PERFMON");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callers_of_libc_get_their_shares),
        cmocka_unit_test(however_the_program_is_linked),
        cmocka_unit_test(a_stripped_function_is_not_named_after_a_neighbour),
        cmocka_unit_test(a_linked_debug_file_is_read),
        cmocka_unit_test(frame_pointers_serve_without_unwind_tables),
        cmocka_unit_test(threads_and_children_are_followed),
        cmocka_unit_test(no_frame_is_lost),
        cmocka_unit_test(inlined_functions_are_found_in_split_dwarf),
        cmocka_unit_test(libc_goes_by_its_public_names),
        cmocka_unit_test(a_stack_deeper_than_the_copy_is_cut),
        cmocka_unit_test(unused_stack_pages_cut_only_the_first_samples),
        cmocka_unit_test(a_library_loaded_later_is_named),
        cmocka_unit_test(a_program_may_be_replaced_or_deleted),
        cmocka_unit_test(cplusplus_is_demangled),
        cmocka_unit_test(samples_that_find_no_room_are_counted),
        cmocka_unit_test(an_impossible_frequency_is_refused),
        cmocka_unit_test(a_refusal_names_its_cause_and_remedy),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
