#include "profile/trigger.h"

#include "os/file.h"
#include "os/perf_event.h"
#include "profile/ring.h"

#include <errno.h>
#include <sched.h>
#include <sys/prctl.h>

enum {
    KIB = 1024,
    SMALLEST_STACK_BYTES = 8 * KIB,
    RING_LASTS_NS = 32 * 1000 * 1000, /* how long a busy machine may keep the reader waiting */
    EVENT_SPACING_NS = 100 * 1000,    /* assumed between samples that no clock sets off */
};

Trigger trigger_every_ns(uint64_t period_ns) {
    return (Trigger){PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, period_ns, .in_kernel_too = false};
}

uint64_t trigger_spacing_ns(Trigger trigger) {
    return perf_event_is_clock(trigger.type, trigger.config) ? trigger.period : EVENT_SPACING_NS;
}

static bool explain_refusal(Target target, Trigger trigger, int cause, GError **error) {
    if (trigger.type != PERF_TYPE_SOFTWARE &&
        (cause == ENOENT || cause == EOPNOTSUPP || cause == ENODEV || cause == EINVAL))
        return fail(error,
                    "this machine has no hardware counter that can sample this event; in a VM, turn on "
                    "its virtual PMU, or simulate caches and branches with cachegrind");
    g_autofree char *setting = file_read_kernel("/proc/sys/kernel/perf_event_paranoid");
    double paranoia = kernel_number(setting, "", 0);
    bool denied = cause == EACCES || cause == EPERM;
    if (cause == EACCES && paranoia > 2)
        return fail(error,
                    "sampling is not allowed, because kernel.perf_event_paranoid is %g; "
                    "allow it with `sudo sysctl kernel.perf_event_paranoid=2`",
                    paranoia);
    if ((denied || cause == ENOSYS) && prctl(PR_GET_SECCOMP) > 0)
        return fail(error, "a seccomp filter forbids perf_event_open, as is usual in a container; start the "
                           "container with `--cap-add PERFMON`, or run outside it");
    if (cause == EACCES && target.kind == TARGET_SYSTEM)
        return fail(error, "only root may sample the whole system here; run perfnote with sudo, or allow it "
                           "with `sudo sysctl kernel.perf_event_paranoid=0`");
    if (cause == EACCES && target.kind == TARGET_RUNNING)
        return fail(error,
                    "process %d, or one of its children, is another user's or has special privileges; run "
                    "perfnote with sudo",
                    target.pid);
    const char *remedy = "sampling needs Linux 5.12 or later, built with CONFIG_PERF_EVENTS";
    if (denied)
        remedy = "a security policy such as SELinux or AppArmor forbids it; ask the administrator";
    else if (cause == EMFILE)
        remedy = "sampling needs a descriptor for each thread on each processor; raise `ulimit -Hn`";
    else if (cause == ESRCH)
        remedy = "the process is gone";
    return fail(error, "perf_event_open: %s; %s", g_strerror(cause), remedy);
}

/* A sample takes the full room for its stack in the ring, so a small ring means a short copy. */
int trigger_open(Trigger trigger, Target target, pid_t thread, int processor, size_t ring_bytes,
                 GError **error) {
    size_t stack_bytes = ring_bytes / MAX(RING_LASTS_NS / trigger_spacing_ns(trigger), 8) / KIB * KIB;
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = trigger.type,
        .config = trigger.config,
        .sample_period = trigger.period,
        .sample_stack_user = CLAMP(stack_bytes, SMALLEST_STACK_BYTES, LARGEST_STACK_BYTES),
        .disabled = true,
        .enable_on_exec = target.kind == TARGET_COMMAND,
        .inherit = target.kind != TARGET_SYSTEM,
        .exclude_kernel = !trigger.in_kernel_too,
        .exclude_idle = target.kind == TARGET_SYSTEM && trigger.type == PERF_TYPE_SOFTWARE,
        .exclude_hv = true,
        .watermark = true,
        .wakeup_watermark = ring_bytes / 4,
    };
    ring_request_records(&attributes);
    int fd = perf_event_open(&attributes, thread, processor, -1), cause = errno;
    if (fd < 0)
        explain_refusal(target, trigger, cause, error);
    errno = cause;
    return fd;
}

bool trigger_permitted(Trigger trigger, TargetKind kind, GError **error) {
    pid_t thread = kind == TARGET_SYSTEM ? -1 : 0;
    g_auto(Fd) fd = trigger_open(trigger, (Target){.kind = kind}, thread, sched_getcpu(), 0, error);
    return fd >= 0;
}
