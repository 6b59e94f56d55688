/* What the processes under a launcher are doing, from /proc/PID. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* The most active state of any of their threads. */
typedef enum {
    ACTIVITY_NONE,     /* there is no process */
    ACTIVITY_ASLEEP,   /* all wait for a lock, a timer, a pipe, the network or a child */
    ACTIVITY_BLOCKED,  /* one is in uninterruptible sleep, nearly always for a disk */
    ACTIVITY_RUNNABLE, /* one is on a processor, or in the queue for one */
    ACTIVITIES,
} Activity;

/* The totals include processes that have ended, so only the difference of two means anything. */
typedef struct {
    double user_s, system_s, minor_faults, major_faults;
    double largest_rss_bytes; /* of one process, now */
    Activity activity;
    double ran_s, queued_s; /* the life so far of a thread that is runnable; 0 if none is */
} Headcount;

Headcount census_take(pid_t launcher);
