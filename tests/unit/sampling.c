#include "sampling.h"

#include "test.h"

#include "model/profile.h"
#include "os/clock.h"
#include "os/command_line.h"
#include "os/file.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

char *folder;

int make_folder(G_GNUC_UNUSED void **state) {
    g_autofree char *subjects = g_canonicalize_filename("tests/subjects", NULL);
    g_setenv("SUBJECTS", subjects, true);
    folder = g_dir_make_tmp("sampler-XXXXXX", NULL);
    return !folder;
}

int remove_folder(G_GNUC_UNUSED void **state) {
    g_autofree char *path = g_steal_pointer(&folder);
    return !tree_remove(path, NULL);
}

void skip_unless(bool (*permitted)(GError **error)) {
    g_autoptr(GError) error = NULL;
    if (!permitted(&error)) {
        print_message("%s\n", error->message);
        g_clear_error(&error);
        skip();
    }
}

void compile(const char *line) {
    const char *argv[] = {"sh", "-c", line, NULL};
    assert_true(process_run(&(Command){argv, .folder = folder}, clock_after_ns(120), NULL));
}

void build(const char *line) {
    skip_unless(sampler_available);
    compile(line);
}

Value *profile_with(const SamplerSettings *settings, const char *line) {
    g_auto(GStrv) argv = command_line_argv(line, NULL, folder);
    g_autoptr(Process) process = process_new(&(Command){(const char **)argv, .folder = folder}, NULL);
    g_autoptr(Sampler) sampler = sampler_new(process, settings, NULL);
    assert_non_null(sampler);
    process_start(process);
    Exit exit;
    assert_true(process_wait(process, clock_after_ns(120), &exit, NULL));
    assert_int_equal(exit.status, 0);
    return sampler_finish(sampler);
}

double field(const Value *value, const char *name) {
    return value_get(value, name)->quantity.number;
}

double share(const Value *value, const char *glob) {
    const Profile *profile = value->profile;
    double weight = 0;
    for (uint32_t top = 1; top < profile->node_count; top++) {
        if (profile->nodes[top].weight == 0)
            continue;
        g_autoptr(GString) stack = g_string_new(";");
        for (uint32_t node = top; node != PROFILE_ROOT; node = profile->nodes[node].parent) {
            const Frame *frame = &profile->frames[profile->nodes[node].frame];
            g_string_prepend_len(stack, frame->name, frame->length);
            g_string_prepend(stack, frame->kind == FRAME_INLINED ? ";+" : ";");
        }
        if (g_pattern_match_simple(glob, stack->str))
            weight += profile->nodes[top].weight;
    }
    return weight / profile_total(profile).weight;
}

void assert_mostly(const Value *profile, const char *glob) {
    if (!(share(profile, glob) > 0.9))
        fail_msg("only %.3f of the time is in %s", share(profile, glob), glob);
}

void forbid_perf_events(void) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){G_N_ELEMENTS(steps), steps});
}
