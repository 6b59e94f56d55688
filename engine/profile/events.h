/* The kernel's side of sampling: a perf event and a ring for each processor, merged into one stream. */
#pragma once

#include "base/error.h"
#include "profile/catalog.h"
#include "profile/trigger.h"

typedef enum {
    EVENT_SAMPLE,
    EVENT_FOUND, /* the process was running before sampling began */
    EVENT_MAP,
    EVENT_FORK,
    EVENT_EXEC,
    EVENT_RENAME,
    EVENT_EXIT,
} EventKind;

/* Addresses in the kernel, innermost first. */
typedef struct {
    const uint64_t *addresses;
    size_t count;
} KernelStack;

/* One allocation, with all that it points to. */
typedef struct {
    EventKind kind;
    uint64_t time_ns;
    pid_t pid, tid;
    size_t bytes;       /* of the allocation */
    KernelStack kernel; /* of a sample that was taken there */
    union {
        Snapshot sample;
        struct {
            Span span;
            uint64_t offset;
            MappedFile file;
        } map;
        pid_t parent;     /* of a fork; PID itself for a new thread */
        const char *name; /* after an exec or a rename */
    };
} Event;

typedef struct Events Events;

/* ERROR gives the cause and the remedy. */
Events *events_open(Target target, Trigger trigger, GError **error);
void events_free(Events *events);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Events, events_free)

/* Waits until the rings should be read. Returns false, at once, after events_stop. */
bool events_wait(Events *events);
/* Ends sampling. Unlike the other functions, it may be called while another thread waits or reads. */
void events_stop(Events *events);
/* Empties the rings, and returns the next Events in the order of time. The array owns them. */
GPtrArray *events_read(Events *events);
/* How many samples the kernel has dropped, for want of room or by throttling. */
uint64_t events_lost(const Events *events);

/* The kernel's copy of a stack ends at the first page that was never used, as in a large local array. This
 * reads the pages beyond the copy in SAMPLE, if that is allowed, so that later copies get past them. They
 * become the shared page of zeros, which adds nothing to the process's memory. */
void events_bridge_stack(const Event *sample);
