/* The ring buffer of one perf event, and the layout of its records (perf_event_open(2)). */
#pragma once

#include "profile/events.h"

#include <linux/perf_event.h>

enum { LARGEST_STACK_BYTES = 63 * 1024 }; /* a record's size has 16 bits */

typedef struct {
    int fd, processor;
    struct perf_event_mmap_page *control; /* NULL until it is mapped */
    bool has_kernel_stacks;
    uint64_t period_ns;
    uint64_t lost;
    uint64_t throttled_at_ns;
} Ring;

/* Asks in ATTRIBUTES for the records that ring_read understands; for kernel stacks unless it excludes them.
 */
void ring_request_records(struct perf_event_attr *attributes);

/* BYTES is a power of two. On failure errno says why. */
bool ring_map(Ring *ring, size_t bytes);
/* Unmaps and closes. */
void ring_clear(Ring *ring);

/* Appends a new Event to EVENTS for each record that is one, and counts the samples that were lost. */
void ring_read(Ring *ring, GPtrArray *events);
