#include "blocks/needs.h"

#include "net/link.h"
#include "os/clock.h"
#include "os/file.h"
#include "profile/timer.h"

#include <linux/io_uring.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool has_counters(GError **error) {
    struct perf_event_attr event = {PERF_TYPE_HARDWARE, sizeof event, PERF_COUNT_HW_INSTRUCTIONS,
                                    .exclude_kernel = 1, .exclude_hv = 1};
    g_auto(Fd) fd = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
    return fd >= 0 ||
           (sampler_available(error) && fail(error, "this machine has no hardware counters; in a VM, turn on "
                                                    "its virtual PMU, or use real hardware"));
}

static bool has_io_uring(GError **error) {
    g_auto(Fd) fd = (int)syscall(SYS_io_uring_setup, 1, &(struct io_uring_params){0});
    return fd >= 0 ||
           fail(error, "io_uring is turned off here; an administrator can allow it with sysctl "
                       "kernel.io_uring_disabled=0, and a container needs --security-opt seccomp=unconfined");
}

static bool is_root(GError **error) {
    return geteuid() == 0 || fail(error, "it needs root; run perfnote with sudo");
}

/* perf mounts tracefs if it is missing, so a block that must change nothing asks first. */
static bool has_tracepoints(GError **error) {
    return is_root(error) && (access("/sys/kernel/tracing/events", R_OK) == 0 ||
                              fail(error, "tracefs is not mounted; an administrator can mount it with "
                                          "mount -t tracefs nodev /sys/kernel/tracing"));
}

const Ability abilities[] = {
    {"sampling", "CPU profiles of a command; by a timer, without perf_events", cpu_profiles_available},
    {"perf_events", "finer profiles, and those of events and running processes", sampler_available},
    {"kernel", "kernel frames in CPU profiles", sampler_sees_kernel},
    {"system_wide", "profiles of every process at once", sampler_sees_system},
    {"counters", "hardware counters: cycles, instructions, misses", has_counters},
    {"namespaces", "links: private networks without root", links_available},
    {"io_uring", "the io_uring system calls", has_io_uring},
    {"root", "BPF programs", is_root},
    {"tracepoints", "the kernel's tracepoints, for perf and bpftrace", has_tracepoints},
    {0},
};

/* Debian's package, where it is not named after the program. */
static const char *package_of(const char *program) {
    static const char *const packages[][2] = {
        {"cc", "gcc"},
        {"gnuplot", "gnuplot-nox"},
        {"perf", "linux-perf"},
        {"objdump", "binutils"},
        {"gprof", "binutils"},
        {"ms_print", "valgrind"},
        {"mpstat", "sysstat"},
        {"pidstat", "sysstat"},
        {"iostat", "sysstat"},
        {"sar", "sysstat"},
        {"vmstat", "procps"},
        {"pmap", "procps"},
        {"ps", "procps"},
        {"top", "procps"},
        {"free", "procps"},
        {"uptime", "procps"},
        {"lscpu", "util-linux"},
        {"fincore", "util-linux-extra"},
        {"netstat", "net-tools"},
        {"ss", "iproute2"},
        {"ip", "iproute2"},
        {"jeprof", "libjemalloc-dev"},
        {"bwrap", "bubblewrap"},
        {"java", "default-jre-headless"},
        {"liburing.h", "liburing-dev"},
        {"libjemalloc.so.2", "libjemalloc2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(packages); i++)
        if (g_str_equal(program, packages[i][0]))
            return packages[i][1];
    return program;
}

static bool succeeds(const char *const *argv, const Command *context) {
    Command command = {.argv = argv, .environment = context->environment, .folder = context->folder};
    return process_run(&command, clock_after_ns(30), NULL);
}

/* Only the compiler knows where it looks for headers and libraries. */
static bool is_installed(const char *need, const Command *context) {
    if (g_str_has_suffix(need, ".h"))
        return succeeds((const char *[]){"cc", "-E", "-include", need, "-xc", "/dev/null", NULL}, context);
    if (g_regex_match_simple("^lib[^/]*\\.so(\\.\\d+)*$", need, 0, 0)) {
        g_autofree char *library = g_strconcat("-l:", need, NULL);
        return succeeds((const char *[]){"cc", "-shared", library, "-o", "/dev/null", NULL}, context);
    }
    g_autofree char *path = program_find(need, context->environment, context->folder);
    return path && access(path, X_OK) == 0;
}

bool need_is_met(const char *need, const Command *context, GError **error) {
    for (const Ability *ability = abilities; ability->name; ability++)
        if (g_str_equal(need, ability->name))
            return ability->probe(error);
    g_autofree char *name = g_path_get_basename(need);
    return is_installed(need, context) ||
           fail(error, "%s is not installed; on Debian or Ubuntu: sudo apt install %s", need,
                package_of(name));
}
