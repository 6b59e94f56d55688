/* An inherited event can have a ring only if it is bound to one processor, so there is one for each that is
 * online: the subject may move to any of them, whatever the engine's own affinity. */
#include "profile/events.h"

#include "os/file.h"
#include "profile/ring.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    KIB = 1024,
    LARGEST_RING_BYTES = 4096 * KIB,
    SMALLEST_RING_BYTES = 128 * KIB,
    ALL_RINGS_BYTES = 128 * 1024 * KIB,
    MOST_SEARCHES = 8, /* for threads that were born while the others were being attached */
    READ_EVERY_MS = 5, /* so that a mapped file is opened before it can be replaced */
};

struct Events {
    Target target;
    Trigger trigger;
    GArray *rings;
    GArray *feeders; /* of Fd: the events of running threads, which write to the rings */
    int lowest_feeder;
    GArray *polls; /* of struct pollfd: STOP_FD, then the rings */
    Fd stop_fd;
    GPtrArray *pending; /* read, but perhaps ahead of something unread */
};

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

/* Any running thread may end, so their rings belong to events of the engine's own, which stay disabled. */
static pid_t ring_owner(Target target) {
    return target.kind == TARGET_COMMAND ? target.pid : target.kind == TARGET_SYSTEM ? -1 : 0;
}

/* What a user may lock depends on two limits and on their other programs, so the way to know is to try. */
static bool open_rings(GArray *rings, Target target, Trigger trigger, GError **error) {
    g_autoptr(GArray) processors = online_processors();
    size_t bytes = LARGEST_RING_BYTES;
    while (bytes > SMALLEST_RING_BYTES && bytes * processors->len > ALL_RINGS_BYTES)
        bytes /= 2;
    while (rings->len < processors->len) {
        int processor = g_array_index(processors, int, rings->len);
        Ring ring = {.fd = trigger_open(trigger, target, ring_owner(target), processor, bytes, error),
                     .processor = processor,
                     .has_kernel_stacks = trigger.in_kernel_too,
                     .period_ns = trigger_spacing_ns(trigger)};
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

static int compare_times(const void *left, const void *right) {
    const Event *a = *(Event *const *)left, *b = *(Event *const *)right;
    return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

static void read_rings(Events *events) {
    for (unsigned i = 0; i < events->rings->len; i++)
        ring_read(&g_array_index(events->rings, Ring, i), events->pending);
}

static void read_in_order(Events *events) {
    read_rings(events);
    g_ptr_array_sort(events->pending, compare_times);
}

static void announce(Events *events, pid_t pid) {
    Event found = {.kind = EVENT_FOUND, .pid = pid, .bytes = sizeof found};
    g_ptr_array_add(events->pending, g_memdup2(&found, sizeof found));
}

/* Takes FD, and returns it moved to LOWEST or above if there is room. */
static int move_up(int fd, int lowest) {
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, lowest);
    if (moved < 0)
        return fd;
    close(fd);
    return moved;
}

static bool attach_thread(Events *events, pid_t thread, GError **error) {
    for (unsigned i = 0; i < events->rings->len; i++) {
        const Ring *ring = &g_array_index(events->rings, Ring, i);
        int fd = trigger_open(events->trigger, events->target, thread, ring->processor,
                              ring->control->data_size, error);
        if (fd < 0 && errno == ESRCH) {
            g_clear_error(error);
            return true;
        }
        if (fd < 0)
            return false;
        fd = move_up(fd, events->lowest_feeder);
        g_array_append_val(events->feeders, fd);
        if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd) < 0 || ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) < 0)
            return fail_errno(error, "attaching to a thread");
    }
    return true;
}

/* A thread whose birth is in the rings has inherited the events, and would count twice if it were attached.
 */
static bool attach_process(Events *events, pid_t pid, GHashTable *covered, GError **error) {
    g_autoptr(GArray) threads = threads_of(pid);
    unsigned known = events->pending->len;
    read_rings(events);
    for (unsigned i = known; i < events->pending->len; i++) {
        const Event *event = events->pending->pdata[i];
        if (event->kind == EVENT_FORK)
            g_hash_table_add(covered, GINT_TO_POINTER(event->tid));
    }
    if (!g_hash_table_contains(covered, GINT_TO_POINTER(pid)))
        announce(events, pid);
    for (unsigned i = 0; i < threads->len; i++) {
        pid_t thread = g_array_index(threads, pid_t, i);
        if (g_hash_table_add(covered, GINT_TO_POINTER(thread)) && !attach_thread(events, thread, error))
            return false;
    }
    return true;
}

static bool attach_processes(Events *events, GError **error) {
    g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);
    for (int search = 0; search < MOST_SEARCHES; search++) {
        unsigned attached = events->feeders->len;
        g_autoptr(GArray) pids = target_processes(events->target);
        for (unsigned i = 0; i < pids->len; i++)
            if (!attach_process(events, g_array_index(pids, pid_t, i), covered, error))
                return false;
        if (events->feeders->len == attached)
            break;
    }
    return events->feeders->len || fail(error, "process %d is not running", events->target.pid);
}

/* Threads times processors soon pass the usual soft limit of 1,024 descriptors. The events are kept above
 * it, so that it can be put back for the commands that inherit it. */
static bool attach_running(Events *events, GError **error) {
    struct rlimit usual;
    getrlimit(RLIMIT_NOFILE, &usual);
    events->lowest_feeder = (int)usual.rlim_cur;
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){usual.rlim_max, usual.rlim_max});
    bool attached = attach_processes(events, error);
    setrlimit(RLIMIT_NOFILE, &usual);
    return attached;
}

static void attach_system(Events *events) {
    for (unsigned i = 0; i < events->rings->len; i++)
        ioctl(g_array_index(events->rings, Ring, i).fd, PERF_EVENT_IOC_ENABLE, 0);
    g_autoptr(GArray) pids = target_processes(events->target);
    for (unsigned i = 0; i < pids->len; i++)
        announce(events, g_array_index(pids, pid_t, i));
}

Events *events_open(Target target, Trigger trigger, GError **error) {
    g_autoptr(Events) events = g_new(Events, 1);
    *events = (Events){.target = target,
                       .trigger = trigger,
                       .feeders = g_array_new(false, false, sizeof(Fd)),
                       .rings = g_array_new(false, false, sizeof(Ring)),
                       .polls = g_array_new(false, false, sizeof(struct pollfd)),
                       .pending = g_ptr_array_new_with_free_func(g_free),
                       .stop_fd = eventfd(0, EFD_CLOEXEC)};
    if (events->stop_fd < 0) {
        fail_errno(error, "starting to sample");
        return NULL;
    }
    g_array_set_clear_func(events->rings, (GDestroyNotify)ring_clear);
    g_array_set_clear_func(events->feeders, (GDestroyNotify)fd_clear);
    if (!open_rings(events->rings, target, trigger, error) ||
        (target.kind == TARGET_RUNNING && !attach_running(events, error)))
        return NULL;
    if (target.kind == TARGET_SYSTEM)
        attach_system(events);
    add_poll(events, events->stop_fd);
    for (unsigned i = 0; i < events->rings->len; i++)
        add_poll(events, g_array_index(events->rings, Ring, i).fd);
    return g_steal_pointer(&events);
}

void events_free(Events *events) {
    g_array_unref(events->feeders);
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
    for (unsigned i = 0; i < events->feeders->len; i++)
        ioctl(g_array_index(events->feeders, Fd, i), PERF_EVENT_IOC_DISABLE, 0);
    for (unsigned i = 0; i < events->rings->len; i++)
        ioctl(g_array_index(events->rings, Ring, i).fd, PERF_EVENT_IOC_DISABLE, 0);
    eventfd_write(events->stop_fd, 1);
}

/* A sample may be read from one ring before the mapping that it needs is read from another. But whatever led
 * up to an event of the first pass was written before that pass ended, so the second pass has it. */
GPtrArray *events_read(Events *events) {
    read_in_order(events);
    GPtrArray *ready = events->pending;
    uint64_t horizon_ns = ready->len ? ((Event *)ready->pdata[ready->len - 1])->time_ns : 0;
    read_in_order(events);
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
        if (process_vm_readv(sample->tid, &here, 1, &there, 1, 0) < 0)
            return;
    }
}
