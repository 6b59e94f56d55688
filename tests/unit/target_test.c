/* Running processes, the whole system, and frames beyond a program's own. Run from the project's root. */
#include "test.h"

#include "model/profile.h"
#include "os/clock.h"
#include "os/file.h"
#include "profile/mode.h"
#include "sampling.h"

#include <sys/resource.h>
#include <unistd.h>

#define CROWD "cc -O0 -pthread \"$SUBJECTS/crowd.c\" -o crowd"
#define RESIDENT "rm -f go ready; cc -O2 -pthread \"$SUBJECTS/resident.c\" -o resident"

static double seconds(const Value *value, const char *glob) {
    return share(value, glob) * profile_total(value->profile).weight * value->profile->factor;
}

static Process *start_resident(pid_t *pid) {
    Process *process = process_new(&(Command){(const char *[]){"./resident", NULL}, .folder = folder}, NULL);
    process_start(process);
    g_autofree char *path = g_build_filename(folder, "ready", NULL);
    g_autofree char *text = NULL;
    for (int64_t deadline_ns = clock_after_ns(60); !(text = file_read_kernel(path)); g_usleep(2000))
        assert_true(clock_now_ns() < deadline_ns);
    *pid = (pid_t)g_ascii_strtoll(text, NULL, 10);
    return process;
}

static void say_go(G_GNUC_UNUSED Process *process, G_GNUC_UNUSED void *data) {
    g_autofree char *path = g_build_filename(folder, "go", NULL);
    assert_true(file_create(path, "", 0, NULL));
}

static ProfileJob watching(pid_t pid, double duration_s) {
    return (ProfileJob){.mode = profile_mode_find("cpu", NULL),
                        .settings = {.frequency_hz = 999, .target = {TARGET_RUNNING, .pid = pid}},
                        .duration_s = duration_s,
                        .deadline_ns = clock_after_ns(120)};
}

static void assert_resident(const Value *profile) {
    assert_near(seconds(profile, ";resident;*;old_thread;*"), 0.2, 0.03);
    assert_near(seconds(profile, ";resident;_start;*;main;old_child;*"), 0.15, 0.03);
    assert_near(seconds(profile, ";resident;*;new_thread;*"), 0.1, 0.02);
    assert_near(seconds(profile, ";resident;_start;*;main;new_child;*"), 0.05, 0.02);
}

/* The duration lies beyond the deadline, so only the end of the process gives a profile. */
TEST(a_running_process_is_followed_to_its_end_though_its_file_is_gone) {
    build(RESIDENT);
    pid_t pid;
    g_autoptr(Process) resident = start_resident(&pid);
    build("rm resident");
    ProfileJob job = watching(pid, 1000);
    job.before_start = say_go;
    g_autoptr(Value) profile = profile_command(&job, &(ProfileEnd){0}, NULL);
    assert_non_null(profile);
    assert_resident(profile);
}

TEST(a_duration_ends_the_profile_and_not_the_process) {
    build(RESIDENT);
    pid_t pid;
    g_autoptr(Process) resident = start_resident(&pid);
    ProfileJob job = watching(pid, 0.05);
    ProfileEnd end;
    g_autoptr(Value) profile = profile_command(&job, &end, NULL);
    assert_non_null(profile);
    assert_true(end.exit.wall_s >= 0.049);
    say_go(NULL, NULL);
    assert_true(process_wait(resident, clock_after_ns(120), &end.exit, NULL));
    assert_int_equal(end.exit.status, 0);

    g_autoptr(GError) error = NULL;
    assert_null(profile_command(&job, &end, &error));
    assert_contains(error->message, "no process with the id");
    assert_false(end.refused);
}

/* Its three threads have a past, which must not be counted. */
TEST(wall_time_starts_when_the_watch_does) {
    build(RESIDENT);
    pid_t pid;
    g_autoptr(Process) resident = start_resident(&pid);
    g_usleep(300UL * 1000);
    ProfileJob job = watching(pid, 0.3);
    job.mode = profile_mode_find("wall", NULL);
    int64_t start_ns = clock_now_ns();
    g_autoptr(Value) profile = profile_command(&job, &(ProfileEnd){0}, NULL);
    assert_non_null(profile);
    double total_s = seconds(profile, ";resident;*");
    assert_true(total_s > 3 * 0.3 * 0.8 && total_s < 3 * clock_since_s(start_ns) * 1.02);
    assert_near(share(profile, ";resident;*;old_thread;*"), 1.0 / 3, 0.15);
}

static Value *waits_of(const char *scene) {
    ProfileJob job = {.mode = profile_mode_find("offcpu", NULL),
                      .settings = {.frequency_hz = 199},
                      .command = {(const char *[]){"./crowd", scene, NULL}, .folder = folder},
                      .deadline_ns = clock_after_ns(120)};
    return profile_command(&job, &(ProfileEnd){0}, NULL);
}

TEST(waits_have_stacks_beyond_the_copy_and_after_the_first_thread) {
    compile(CROWD);
    g_autoptr(Value) deep = waits_of("deep");
    assert_true(share(deep, "*;descend;descend;descend;usleep;*") > 0);
    g_autoptr(Value) orphan = waits_of("orphan");
    assert_true(share(orphan, "*;outlive;*;[sleep];") > share(orphan, ";crowd;[sleep];"));
}

TEST(making_a_thread_is_charged_to_the_caller) {
    skip_unless(sampler_sees_kernel);
    compile(CROWD);
    g_autoptr(Value) profile = profile_with(&(SamplerSettings){.frequency_hz = 5000}, "./crowd spawn");
    assert_true(share(profile, ";crowd;[cut];*;kernel_clone;*") <=
                share(profile, "*;spawn;*;kernel_clone;*"));
}

static void *idle(void *queue) {
    return g_async_queue_pop(queue);
}

TEST(attaching_is_not_bound_by_the_soft_limit_on_descriptors) {
    skip_unless(sampler_available);
    g_autoptr(GAsyncQueue) queue = g_async_queue_new();
    GThread *threads[64];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new(NULL, idle, queue);
    struct rlimit before, after;
    getrlimit(RLIMIT_NOFILE, &before);
    rlim_t low = 48 + sysconf(_SC_NPROCESSORS_ONLN);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){low, before.rlim_max});
    Events *events = events_open((Target){TARGET_RUNNING, .pid = getpid()}, trigger_every_ns(1e9), NULL);
    g_auto(Fd) spare = dup(STDERR_FILENO);
    getrlimit(RLIMIT_NOFILE, &after);
    setrlimit(RLIMIT_NOFILE, &before);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        g_async_queue_push(queue, queue);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        g_thread_join(threads[i]);
    assert_non_null(events);
    events_free(events);
    assert_true(spare >= 0);
    assert_int_equal(after.rlim_cur, low);
}

TEST(the_system_has_old_processes_and_brief_ones) {
    skip_unless(sampler_sees_system);
    build(RESIDENT " && " NAMED "-o brief");
    pid_t pid;
    g_autoptr(Process) resident = start_resident(&pid);
    SamplerSettings settings = {.frequency_hz = 999, .target = {.kind = TARGET_SYSTEM}};
    g_autofree char *line = g_strdup_printf("touch go; ./brief; tail --pid=%d -s 0.02 -f /dev/null", pid);
    g_autoptr(Value) profile = profile_with(&settings, line);
    assert_resident(profile);
    assert_near(seconds(profile, ";brief;_start;*;main;work;*"), 0.2, 0.03);
}

TEST(kernel_frames_stand_on_their_callers) {
    skip_unless(sampler_sees_kernel);
    const char *line = "dd if=/dev/urandom of=/dev/null bs=1M count=60";
    g_autoptr(Value) profile = profile_with(&(SamplerSettings){.frequency_hz = 999}, line);
    assert_true(share(profile, ";dd;*;read;*;vfs_read;*") + share(profile, ";dd;*;read;[kernel];") > 0.8);
    assert_contains(value_get_text(profile, "method"), "kernel");
    g_autoptr(Value) user = profile_with(&(SamplerSettings){.frequency_hz = 999, .user_only = true}, line);
    assert_true(field(user, "samples") < field(profile, "samples") / 4);
}

TEST(frame_pointers_lose_the_caller_of_a_leaf) {
    build(CALLERS "-fno-omit-frame-pointer");
    SamplerSettings settings = {.frequency_hz = 999, .user_only = true, .unwinding = UNWIND_FRAME_POINTERS};
    g_autoptr(Value) framed = profile_with(&settings, "./callers");
    assert_mostly(framed, "*;main;*strlen*");
    assert_true(share(framed, "*;sixty;*") < 0.1);
    settings.unwinding = UNWIND_NONE;
    g_autoptr(Value) flat = profile_with(&settings, "./callers");
    assert_mostly(flat, ";callers;strlen;");
}

TEST(compiled_code_has_the_latest_name_in_its_map) {
    build("cc -O2 \"$SUBJECTS/compiled.c\" -o compiled");
    g_autoptr(Value) profile = profile_with(&(SamplerSettings){.frequency_hz = 999}, "./compiled");
    assert_near(share(profile, ";compiled;_start;*;main;first script.js:1;work;*"), 0.5, 0.2);
    assert_near(share(profile, ";compiled;_start;*;main;second script.js:2;work;*"), 0.5, 0.2);
    const Profile *stacks = profile->profile;
    for (uint32_t i = 0; i < stacks->frame_count; i++)
        assert_int_equal(stacks->frames[i].kind == FRAME_JIT, strstr(stacks->frames[i].name, ".js") != NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_running_process_is_followed_to_its_end_though_its_file_is_gone),
        cmocka_unit_test(a_duration_ends_the_profile_and_not_the_process),
        cmocka_unit_test(wall_time_starts_when_the_watch_does),
        cmocka_unit_test(waits_have_stacks_beyond_the_copy_and_after_the_first_thread),
        cmocka_unit_test(making_a_thread_is_charged_to_the_caller),
        cmocka_unit_test(attaching_is_not_bound_by_the_soft_limit_on_descriptors),
        cmocka_unit_test(the_system_has_old_processes_and_brief_ones),
        cmocka_unit_test(kernel_frames_stand_on_their_callers),
        cmocka_unit_test(frame_pointers_lose_the_caller_of_a_leaf),
        cmocka_unit_test(compiled_code_has_the_latest_name_in_its_map),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
