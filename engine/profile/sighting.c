/* /proc/TID/syscall gives a blocked thread's system call, stack pointer and program counter, and
 * /proc/TID/schedstat tells whether it has run since. See proc(5). */
#include "profile/sighting.h"

#include "base/error.h"
#include "os/clock.h"
#include "os/file.h"
#include "profile/wait_reason.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    STACK_BYTES = 256 * 1024,
    MAPS_LAST_NS = 100 * 1000 * 1000, /* one library may replace another of the same size */
    MOST_CALL_WORDS = 8,              /* six arguments, the stack pointer and the program counter */
};

const char REASON_HIDDEN[] = "[hidden]";

typedef struct {
    Schedule schedule;
    bool waiting;
    int64_t seen_ns;               /* 0 before the first look */
    int64_t present_ns, absent_ns; /* the last roll call that it answered, and the first that it did not */
    Schedule inherited;
} Thread;

typedef struct {
    pid_t pid;
    GHashTable *threads; /* by id */
    const char *name;
    double mapped_pages;
    int64_t maps_read_ns;
} Watched;

struct Lookout {
    pid_t ancestor;
    GPtrArray *processes; /* of Watched */
    GHashTable *known;    /* their ids */
    int64_t round_ns, previous_round_ns;
    uint8_t stack[STACK_BYTES];
};

static char *read_thread(pid_t tid, const char *file) {
    return thread_file_read(tid, tid, file);
}

static bool read_schedule(pid_t tid, Schedule *schedule) {
    g_autofree char *text = read_thread(tid, "schedstat");
    if (!text)
        return false;
    char *at = text;
    schedule->running_ns = strtoll(at, &at, 10);
    schedule->runnable_ns = strtoll(at, &at, 10);
    schedule->turns = strtoll(at, &at, 10);
    return true;
}

static bool has_run(Schedule before, Schedule after) {
    return before.turns != after.turns || before.running_ns != after.running_ns;
}

static void watched_free(void *data) {
    g_hash_table_unref(((Watched *)data)->threads);
    g_free(data);
}

void lookout_free(Lookout *lookout) {
    g_ptr_array_unref(lookout->processes);
    g_hash_table_unref(lookout->known);
    g_free(lookout);
}

static void watch_process(Lookout *lookout, pid_t pid) {
    if (!g_hash_table_add(lookout->known, GINT_TO_POINTER(pid)))
        return;
    Watched *process = g_new(Watched, 1);
    *process = (Watched){pid, g_hash_table_new_full(NULL, NULL, NULL, g_free), .name = "[unknown]"};
    g_ptr_array_add(lookout->processes, process);
}

static void find_children(Lookout *lookout, pid_t tid) {
    g_autoptr(GArray) children = children_of(tid);
    for (unsigned i = 0; i < children->len; i++)
        watch_process(lookout, g_array_index(children, pid_t, i));
}

static void read_name(Watched *process) {
    g_autofree char *name = read_thread(process->pid, "comm");
    if (name && !g_str_equal(name, process->name)) {
        process->name = g_intern_string(name);
        process->maps_read_ns = 0;
    }
}

/* Reading the maps can hold up the subject's own mmap, so their total size is asked first. */
static char *read_changed_maps(Watched *process, const Sighting *sighting) {
    g_autofree char *sizes = read_thread(sighting->tid, "statm");
    double pages = kernel_number(sizes, "", 0);
    if (pages == process->mapped_pages && sighting->time_ns - process->maps_read_ns < MAPS_LAST_NS)
        return NULL;
    process->mapped_pages = pages;
    process->maps_read_ns = sighting->time_ns;
    return read_thread(sighting->tid, "maps");
}

/* CALL is "NUMBER ARGUMENT... SP PC", or "-1 SP PC" outside a system call. The stack is LOOKOUT's. */
static void read_wait(Lookout *lookout, char *call, Sighting *sighting) {
    long number = strtol(call, &call, 10);
    uint64_t words[MOST_CALL_WORDS] = {0};
    size_t count = 0;
    while (*call && count < MOST_CALL_WORDS)
        words[count++] = strtoull(call, &call, 16);
    Snapshot *snapshot = &sighting->snapshot;
    snapshot->stack_address = snapshot->registers[architecture.stack_pointer] = words[MAX(count, 2) - 2];
    snapshot->registers[architecture.program_counter] = words[MAX(count, 2) - 1];
    struct iovec here = {lookout->stack, STACK_BYTES};
    struct iovec there = {GSIZE_TO_POINTER(snapshot->stack_address), STACK_BYTES};
    /* Linux copies up to the first page that is not mapped, though the manual says that it splits no iovec.
     */
    ssize_t bytes = process_vm_readv(sighting->tid, &here, 1, &there, 1, 0);
    snapshot->stack_bytes = MAX(bytes, 0);
    /* A worker of io_uring has no stack to read, nor has a thread that is ending; neither hides anything. */
    if (bytes < 0 && errno != EFAULT && errno != ESRCH)
        sighting->reason = REASON_HIDDEN;
    else
        sighting->reason = number < 0 ? "[page fault]" : wait_reason(sighting->tid, number, words[0]);
}

/* What was read of a thread that has run meanwhile may mix two waits, and is dropped. */
static Seen look_closely(Lookout *lookout, Sighting *sighting) {
    sighting->time_ns = clock_now_ns();
    char state = thread_state(sighting->tid);
    if (strchr("RZX", state))
        return state == 'R' ? SEEN_ACTIVE : SEEN_GONE;
    g_autofree char *call = read_thread(sighting->tid, "syscall");
    if (call && g_str_equal(call, "running"))
        return SEEN_ACTIVE;
    sighting->reason = REASON_HIDDEN;
    if (call)
        read_wait(lookout, call, sighting);
    if (g_ascii_toupper(state) == 'T')
        sighting->reason = "[stopped]";
    Schedule after;
    if (!read_schedule(sighting->tid, &after) || has_run(sighting->schedule, after))
        return SEEN_ACTIVE;
    if (sighting->snapshot.stack_bytes)
        sighting->snapshot.stack = g_memdup2(lookout->stack, sighting->snapshot.stack_bytes);
    return SEEN_WAITING;
}

static Seen look(Lookout *lookout, Watched *process, const Thread *thread, Sighting *sighting) {
    bool asleep = thread->waiting && thread_state(sighting->tid) != 'R';
    if (!read_schedule(sighting->tid, &sighting->schedule))
        return SEEN_GONE;
    bool ran = has_run(thread->schedule, sighting->schedule);
    if (asleep && !ran)
        return SEEN_STILL_WAITING;
    Seen seen = look_closely(lookout, sighting);
    if (ran || seen == SEEN_WAITING) {
        read_name(process);
        find_children(lookout, sighting->tid);
    }
    if (sighting->snapshot.stack)
        sighting->maps = read_changed_maps(process, sighting);
    return seen;
}

static void inherit(void *tid, void *value, G_GNUC_UNUSED void *data) {
    Thread *thread = value;
    read_schedule(GPOINTER_TO_INT(tid), &thread->inherited);
    thread->schedule = thread->inherited;
    thread->seen_ns = clock_now_ns();
}

/* A first thread that comes back is another one that has called exec, whose past is known (ptrace(2)). */
static void find_threads(Watched *process) {
    bool watched_before = g_hash_table_size(process->threads);
    g_autoptr(GArray) tids = threads_of(process->pid);
    for (unsigned i = 0; i < tids->len; i++) {
        pid_t tid = g_array_index(tids, pid_t, i);
        void *key = GINT_TO_POINTER(tid);
        if (g_hash_table_contains(process->threads, key) || strchr("ZX", thread_state(tid)))
            continue;
        Thread *thread = g_new0(Thread, 1);
        g_hash_table_insert(process->threads, key, thread);
        if (watched_before && tid == process->pid)
            inherit(key, thread, NULL);
    }
}

/* The middle of what is possible: after the round that did not find it, within the tick that the kernel
 * gives, and early enough for what it has done since. */
static int64_t birth_ns(const Lookout *lookout, const Sighting *first) {
    int64_t tick_ns = clock_after_ns(-thread_age_s(first->tid));
    int64_t earliest_ns = MAX(lookout->previous_round_ns, tick_ns);
    int64_t latest_ns = first->time_ns - first->schedule.running_ns - first->schedule.runnable_ns;
    int64_t tick_end_ns = tick_ns + 1000000000 / sysconf(_SC_CLK_TCK);
    return (earliest_ns + (tick_end_ns > earliest_ns ? MIN(latest_ns, tick_end_ns) : latest_ns)) / 2;
}

/* A zombie answers the roll, so only an absence is believed. */
static int64_t death_ns(const Thread *thread, const Sighting *last) {
    return thread->absent_ns ? (MAX(thread->present_ns, last->previous_ns) + thread->absent_ns) / 2
                             : (last->previous_ns + last->time_ns) / 2;
}

static Sighting sight(Lookout *lookout, Watched *process, pid_t tid, Thread *thread) {
    Sighting sighting = {process->pid, tid, .time_ns = clock_now_ns(), .schedule = thread->schedule,
                         .inherited = thread->inherited};
    sighting.seen = look(lookout, process, thread, &sighting);
    sighting.name = process->name;
    sighting.previous_ns = thread->seen_ns ?: birth_ns(lookout, &sighting);
    if (sighting.seen == SEEN_GONE) {
        sighting.time_ns = death_ns(thread, &sighting);
        sighting.ends_process = g_hash_table_size(process->threads) == 1;
    }
    *thread = (Thread){sighting.schedule, sighting.seen != SEEN_ACTIVE, sighting.time_ns,
                       .inherited = thread->inherited};
    return sighting;
}

static void look_at_threads(Lookout *lookout, Watched *process, GArray *sightings) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, process->threads);
    for (void *tid, *thread; g_hash_table_iter_next(&each, &tid, &thread);) {
        Sighting sighting = sight(lookout, process, GPOINTER_TO_INT(tid), thread);
        g_array_append_val(sightings, sighting);
        if (sighting.seen == SEEN_GONE)
            g_hash_table_iter_remove(&each);
    }
}

static void take_over(Watched *process) {
    read_name(process);
    find_threads(process);
    g_hash_table_foreach(process->threads, inherit, NULL);
}

Lookout *lookout_new(Target target, GError **error) {
    pid_t ancestor = target.pid;
    g_autofree char *children = read_thread(ancestor, "children");
    Schedule schedule = {0};
    if (!children || !read_schedule(ancestor, &schedule) || !schedule.turns) {
        fail(error, "/proc does not show the schedstat and children of a thread; waits can be seen only on "
                    "Linux built with CONFIG_SCHED_INFO and CONFIG_PROC_CHILDREN");
        return NULL;
    }
    Lookout *lookout = g_new0(Lookout, 1);
    lookout->ancestor = ancestor;
    lookout->processes = g_ptr_array_new_with_free_func(watched_free);
    lookout->known = g_hash_table_new(NULL, NULL);
    lookout->round_ns = clock_now_ns();
    g_autoptr(GArray) running = target_processes(target);
    for (unsigned i = 0; i < running->len; i++)
        watch_process(lookout, g_array_index(running, pid_t, i));
    for (unsigned i = 0; i < lookout->processes->len; i++)
        take_over(lookout->processes->pdata[i]);
    return lookout;
}

static void sighting_clear(void *data) {
    Sighting *sighting = data;
    g_free(sighting->maps);
    g_free((void *)sighting->snapshot.stack);
}

GArray *lookout_round(Lookout *lookout) {
    GArray *sightings = g_array_new(false, false, sizeof(Sighting));
    g_array_set_clear_func(sightings, sighting_clear);
    lookout->previous_round_ns = lookout->round_ns;
    lookout->round_ns = clock_now_ns();
    lookout_call_roll(lookout);
    find_children(lookout, lookout->ancestor);
    for (unsigned i = 0; i < lookout->processes->len;) {
        Watched *process = lookout->processes->pdata[i];
        find_threads(process);
        look_at_threads(lookout, process, sightings);
        if (g_hash_table_size(process->threads)) {
            i++;
        } else {
            g_hash_table_remove(lookout->known, GINT_TO_POINTER(process->pid));
            g_ptr_array_remove_index_fast(lookout->processes, i);
        }
    }
    return sightings;
}

/* sched_getscheduler is the cheapest question that anyone may ask about a thread. */
static void call_thread(void *tid, void *value, G_GNUC_UNUSED void *data) {
    Thread *thread = value;
    if (thread->absent_ns)
        return;
    if (sched_getscheduler(GPOINTER_TO_INT(tid)) < 0 && errno == ESRCH)
        thread->absent_ns = clock_now_ns();
    else
        thread->present_ns = clock_now_ns();
}

void lookout_call_roll(Lookout *lookout) {
    for (unsigned i = 0; i < lookout->processes->len; i++)
        g_hash_table_foreach(((Watched *)lookout->processes->pdata[i])->threads, call_thread, NULL);
}
