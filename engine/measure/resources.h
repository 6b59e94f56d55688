/* What the whole machine's processors, memory, disks and network have done, from /proc and /sys. */
#pragma once

#include <glib.h>

/* Only the difference of two readings means anything, except for MEMORY_USED. NaN where the kernel does not
 * say. A stall is time in which some task waited for the resource (/proc/pressure). */
typedef struct {
    double cpu_busy_ticks, cpu_ticks, cpu_stall_s;
    double memory_used; /* the share that is not available, now */
    double memory_stall_s, oom_kills;
    double disk_busy_s; /* of whichever disk was busiest between two readings */
    double disk_bytes, disk_stall_s, disk_errors;
    double network_busy_s; /* how long the busiest link would need, at its full speed */
    double network_bytes, packets, packets_lost, network_errors;
} ResourceTotals;

typedef struct Resources Resources;

/* ROOT holds proc/ and sys/. */
Resources *resources_new(const char *root);
void resources_free(Resources *resources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Resources, resources_free)

ResourceTotals resources_read(Resources *resources);
