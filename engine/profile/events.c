/* An inherited event can have a ring only if it is bound to one processor, so there is one for each that is
 * online: the subject may move to any of them, whatever the engine's own affinity. */
#include "profile/events.h"

#include "os/file.h"
#include "os/perf_event.h"
#include "profile/ring.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    KIB = 1024,
    LARGEST_RING_BYTES = 4096 * KIB,
    SMALLEST_RING_BYTES = 128 * KIB,
    ALL_RINGS_BYTES = 128 * 1024 * KIB,
    LARGEST_STACK_BYTES = 63 * KIB, /* a record's size has 16 bits */
    SMALLEST_STACK_BYTES = 8 * KIB,
    RING_LASTS_NS = 32 * 1000 * 1000, /* how long a busy machine may keep the reader waiting */
    EVENT_SPACING_NS = 100 * 1000,    /* assumed between samples that no clock sets off */
    READ_EVERY_MS = 5,                /* so that a mapped file is opened before it can be replaced */
};

struct Events {
    GArray *rings;
    GArray *polls; /* of struct pollfd: STOP_FD, then the rings */
    Fd stop_fd;
    GPtrArray *pending; /* read, but perhaps ahead of something unread */
};

static gint64 kernel_setting(const char *name, gint64 otherwise) {
    g_autofree char *path = g_strconcat("/proc/sys/kernel/", name, NULL);
    g_autofree char *text = file_read_kernel(path);
    return text ? g_ascii_strtoll(text, NULL, 10) : otherwise;
}

Trigger trigger_every_ns(uint64_t period_ns) {
    return (Trigger){PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, period_ns};
}

static uint64_t spacing_ns(Trigger trigger) {
    return perf_event_is_clock(trigger.type, trigger.config) ? trigger.period : EVENT_SPACING_NS;
}

static bool explain_refusal(Trigger trigger, int cause, GError **error) {
    if (trigger.type != PERF_TYPE_SOFTWARE &&
        (cause == ENOENT || cause == EOPNOTSUPP || cause == ENODEV || cause == EINVAL))
        return fail(error,
                    "this machine has no hardware counter that can sample this event; in a VM, turn on "
                    "its virtual PMU, or simulate caches and branches with cachegrind");
    int paranoia = (int)kernel_setting("perf_event_paranoid", 0);
    bool denied = cause == EACCES || cause == EPERM;
    if (cause == EACCES && paranoia > 2)
        return fail(error,
                    "sampling is not allowed, because kernel.perf_event_paranoid is %d; "
                    "allow it with `sudo sysctl kernel.perf_event_paranoid=2`",
                    paranoia);
    if ((denied || cause == ENOSYS) && prctl(PR_GET_SECCOMP) > 0)
        return fail(error, "a seccomp filter forbids perf_event_open, as is usual in a container; start the "
                           "container with `--cap-add PERFMON`, or run outside it");
    const char *remedy = "sampling needs Linux 5.12 or later, built with CONFIG_PERF_EVENTS";
    if (denied)
        remedy = "a security policy such as SELinux or AppArmor forbids it; ask the administrator";
    else if (cause == EMFILE)
        remedy = "sampling needs a descriptor for each processor; raise `ulimit -n`";
    else if (cause == ESRCH)
        remedy = "the process is gone";
    return fail(error, "perf_event_open: %s; %s", g_strerror(cause), remedy);
}

/* A sample takes the full room for its stack in the ring, so a small ring means a short copy. */
static int open_event(pid_t pid, int processor, Trigger trigger, size_t ring_bytes, GError **error) {
    size_t stack_bytes = ring_bytes / MAX(RING_LASTS_NS / spacing_ns(trigger), 8) / KIB * KIB;
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = trigger.type,
        .config = trigger.config,
        .sample_period = trigger.period,
        .sample_stack_user = CLAMP(stack_bytes, SMALLEST_STACK_BYTES, LARGEST_STACK_BYTES),
        .disabled = true,
        .enable_on_exec = true,
        .inherit = true,
        .exclude_kernel = true,
        .exclude_hv = true,
        .watermark = true,
        .wakeup_watermark = ring_bytes / 4,
    };
    ring_request_records(&attributes);
    int fd = perf_event_open(&attributes, pid, processor, -1);
    if (fd < 0)
        explain_refusal(trigger, errno, error);
    return fd;
}

bool events_permitted(GError **error) {
    g_auto(Fd) fd = open_event(0, -1, trigger_every_ns(RING_LASTS_NS), SMALLEST_RING_BYTES, error);
    return fd >= 0;
}

/* The kernel lists them as "0-3,8". */
static GArray *online_processors(void) {
    GArray *processors = g_array_new(false, false, sizeof(int));
    g_autofree char *list = file_read_kernel("/sys/devices/system/cpu/online");
    if (!list)
        list = g_strdup_printf("0-%ld", sysconf(_SC_NPROCESSORS_CONF) - 1);
    for (char *at = list; g_ascii_isdigit(*at); at += *at == ',') {
        int first = (int)strtol(at, &at, 10), last = *at == '-' ? (int)strtol(at + 1, &at, 10) : first;
        for (int processor = first; processor <= last; processor++)
            g_array_append_val(processors, processor);
    }
    return processors;
}

/* What a user may lock depends on two limits and on their other programs, so the way to know is to try. */
static bool open_rings(GArray *rings, pid_t pid, Trigger trigger, GError **error) {
    g_autoptr(GArray) processors = online_processors();
    size_t bytes = LARGEST_RING_BYTES;
    while (bytes > SMALLEST_RING_BYTES && bytes * processors->len > ALL_RINGS_BYTES)
        bytes /= 2;
    while (rings->len < processors->len) {
        int processor = g_array_index(processors, int, rings->len);
        Ring ring = {.fd = open_event(pid, processor, trigger, bytes, error),
                     .period_ns = spacing_ns(trigger)};
        if (ring.fd < 0)
            return false;
        bool mapped = ring_map(&ring, bytes);
        g_array_append_val(rings, ring);
        if (mapped)
            continue;
        g_array_set_size(rings, 0);
        bytes /= 2;
        if (bytes < SMALLEST_RING_BYTES)
            return fail(error, "the limit on locked memory leaves no room for samples; end other profilers, "
                               "or raise `ulimit -l` or kernel.perf_event_mlock_kb");
    }
    return true;
}

static void add_poll(Events *events, int fd) {
    g_array_append_val(events->polls, ((struct pollfd){.fd = fd, .events = POLLIN}));
}

Events *events_open(pid_t pid, Trigger trigger, GError **error) {
    g_autoptr(Events) events = g_new(Events, 1);
    *events = (Events){.rings = g_array_new(false, false, sizeof(Ring)),
                       .polls = g_array_new(false, false, sizeof(struct pollfd)),
                       .pending = g_ptr_array_new_with_free_func(g_free),
                       .stop_fd = eventfd(0, EFD_CLOEXEC)};
    if (events->stop_fd < 0) {
        fail_errno(error, "starting to sample");
        return NULL;
    }
    g_array_set_clear_func(events->rings, (GDestroyNotify)ring_clear);
    if (!open_rings(events->rings, pid, trigger, error))
        return NULL;
    add_poll(events, events->stop_fd);
    for (unsigned i = 0; i < events->rings->len; i++)
        add_poll(events, g_array_index(events->rings, Ring, i).fd);
    return g_steal_pointer(&events);
}

void events_free(Events *events) {
    g_array_unref(events->rings);
    g_array_unref(events->polls);
    g_ptr_array_unref(events->pending);
    fd_clear(&events->stop_fd);
    g_free(events);
}

bool events_wait(Events *events) {
    struct pollfd *polls = &g_array_index(events->polls, struct pollfd, 0);
    poll(polls, events->polls->len, READ_EVERY_MS);
    for (unsigned i = 1; i < events->polls->len; i++)
        if (polls[i].revents & POLLHUP)
            polls[i].fd = -1;
    return !polls[0].revents;
}

void events_stop(Events *events) {
    for (unsigned i = 0; i < events->rings->len; i++)
        ioctl(g_array_index(events->rings, Ring, i).fd, PERF_EVENT_IOC_DISABLE, 0);
    eventfd_write(events->stop_fd, 1);
}

static int compare_times(const void *left, const void *right) {
    const Event *a = *(Event *const *)left, *b = *(Event *const *)right;
    return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

static void read_rings(Events *events) {
    for (unsigned i = 0; i < events->rings->len; i++)
        ring_read(&g_array_index(events->rings, Ring, i), events->pending);
    g_ptr_array_sort(events->pending, compare_times);
}

/* A sample may be read from one ring before the mapping that it needs is read from another. But whatever led
 * up to an event of the first pass was written before that pass ended, so the second pass has it. */
GPtrArray *events_read(Events *events) {
    read_rings(events);
    GPtrArray *ready = events->pending;
    uint64_t horizon_ns = ready->len ? ((Event *)ready->pdata[ready->len - 1])->time_ns : 0;
    read_rings(events);
    events->pending = g_ptr_array_new_with_free_func(g_free);
    unsigned count = ready->len;
    while (count && ((Event *)ready->pdata[count - 1])->time_ns > horizon_ns)
        count--;
    for (unsigned i = count; i < ready->len; i++)
        g_ptr_array_add(events->pending, g_steal_pointer(&ready->pdata[i]));
    g_ptr_array_set_size(ready, (int)count);
    return ready;
}

uint64_t events_lost(const Events *events) {
    uint64_t lost = 0;
    for (unsigned i = 0; i < events->rings->len; i++)
        lost += g_array_index(events->rings, Ring, i).lost;
    return lost;
}

void events_bridge_stack(const Event *sample) {
    const Snapshot *snapshot = &sample->sample;
    for (size_t at = snapshot->stack_bytes; at < LARGEST_STACK_BYTES; at += getpagesize()) {
        char byte;
        struct iovec here = {&byte, 1}, there = {GSIZE_TO_POINTER(snapshot->stack_address + at), 1};
        if (process_vm_readv(sample->pid, &here, 1, &there, 1, 0) < 0)
            return;
    }
}
