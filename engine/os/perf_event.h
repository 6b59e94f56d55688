/* The kernel's performance events, by the names that perf gives them. */
#pragma once

#include "base/error.h"

#include <linux/perf_event.h>
#include <stdint.h>
#include <sys/types.h>

/* Reads a name such as "cycles", "page-faults", "L1-dcache-load-misses" or the raw "r01c2". An underscore may
 * stand for a hyphen, and case is ignored. ERROR suggests a name. */
bool perf_event_find(const char *name, uint32_t *type, uint64_t *config, GError **error);

/* Whether it counts nanoseconds. */
bool perf_event_is_clock(uint32_t type, uint64_t config);
/* Whether it happens only in the kernel, so that counting it in user mode always gives zero. */
bool perf_event_is_in_kernel(uint32_t type, uint64_t config);

/* The system call. The descriptor is closed on exec; -1 sets errno. */
int perf_event_open(struct perf_event_attr *attributes, pid_t pid, int processor, int group_fd);
