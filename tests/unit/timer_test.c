/* mode=cpu as in a container that forbids perf_event_open. Run from the project's root. */
#include "test.h"

#include "model/profile.h"
#include "os/clock.h"
#include "os/command_line.h"
#include "profile/mode.h"
#include "profile/timer.h"
#include "sampling.h"

/* The kernel's tick may be as slow as 100 Hz, which gives half a second only 50 samples. */
static const double SLACK = 0.07;

static Value *try_profile(const char *mode, SamplerSettings settings, const char *line, ProfileEnd *end,
                          GError **error) {
    g_auto(GStrv) argv = command_line_argv(line, NULL, folder);
    settings.frequency_hz = 999;
    ProfileJob job = {profile_mode_find(mode, NULL),
                      settings,
                      {(const char **)argv, .folder = folder},
                      .deadline_ns = clock_after_ns(120)};
    return profile_command(&job, end, error);
}

static Value *timed(const char *line) {
    ProfileEnd end;
    Value *profile = try_profile("cpu", (SamplerSettings){0}, line, &end, NULL);
    assert_non_null(profile);
    assert_int_equal(end.exit.status, 0);
    assert_contains(value_get_text(profile, "method"), "timer");
    return profile;
}

TEST(shares_and_total_are_right) {
    assert_false(sampler_available(NULL));
    assert_true(cpu_profiles_available(NULL));
    compile(CALLERS "-g");
    g_autoptr(Value) profile = timed("./callers; true");
    assert_near(share(profile, ";callers;_start;*;main;sixty;strlen;"), 0.6, SLACK);
    assert_near(share(profile, ";callers;_start;*;main;thirty;strlen;"), 0.3, SLACK);
    assert_near(share(profile, ";callers;_start;*;main;ten;strlen;"), 0.1, SLACK);
    assert_near(profile_total(profile->profile).weight * profile->profile->factor, 0.5, 0.05);
    assert_near(field(profile, "cut"), 0, 3);
}

TEST(threads_and_children_have_timers) {
    compile(SCENES);
    const char *lines[] = {"./scenes threads", "./scenes forks"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(Value) profile = timed(lines[i]);
        assert_near(share(profile, ";scenes;*;three_parts;*"), 0.75, SLACK);
        assert_near(share(profile, ";scenes;*;one_part;*"), 0.25, SLACK);
    }
}

TEST(no_wait_is_cut_short_and_no_mask_hides_work) {
    compile("cc -O2 \"$SUBJECTS/sleeper.c\" -o sleeper");
    g_autoptr(Value) profile = timed("./sleeper");
    assert_true(share(profile, "*;main;work;*") > 0.8);
}

TEST(wall_time_has_running_stacks) {
    compile(CALLERS "-g");
    ProfileEnd end;
    g_autoptr(Value) profile = try_profile("wall", (SamplerSettings){0}, "./callers", &end, NULL);
    assert_non_null(profile);
    assert_contains(value_get_text(profile, "method"), "timer");
    double wall_s = profile_total(profile->profile).weight * profile->profile->factor;
    assert_near(share(profile, ";callers;_start;*;main;sixty;strlen;") * wall_s, 0.3, SLACK);
}

static void assert_refused(SamplerSettings settings, const char *line, const char *reason) {
    ProfileEnd end;
    g_autoptr(GError) error = NULL;
    assert_null(try_profile("cpu", settings, line, &end, &error));
    assert_true(end.refused);
    assert_contains(error->message, reason);
}

TEST(what_a_timer_cannot_see_is_refused) {
    compile(NAMED "-static -o alone");
    assert_refused((SamplerSettings){0}, "./alone", "-static");
    assert_refused((SamplerSettings){.event = "page-faults"}, "true", "seccomp");
    assert_refused((SamplerSettings){.unwinding = UNWIND_FRAME_POINTERS}, "true", "seccomp");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shares_and_total_are_right),
        cmocka_unit_test(threads_and_children_have_timers),
        cmocka_unit_test(no_wait_is_cut_short_and_no_mask_hides_work),
        cmocka_unit_test(wall_time_has_running_stacks),
        cmocka_unit_test(what_a_timer_cannot_see_is_refused),
    };
    forbid_perf_events();
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
