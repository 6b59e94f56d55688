/* What the engine and the launcher say to each other, over a SOCK_SEQPACKET socket. */
#pragma once

#include <stdint.h>
#include <sys/resource.h>

enum {
    LAUNCHER_SOCKET_FD = 3,
    LAUNCHER_CHANNEL_FD = 59, /* one more descriptor that a command may inherit, clear of those scripts use */
};

/* The launcher first sends one byte: 0 when it is ready, or the errno of joining its network. After that it
 * takes requests of one byte, and answers each run with a LauncherReport. */
enum {
    LAUNCHER_RUN,
    /* A run that lasts until no descendant is left, and reports what all of them used. If the command fails,
     * or a daemon that it left behind, the rest are killed. */
    LAUNCHER_RUN_FAMILY,
    /* From now on, a failure kills nothing. Answered with one byte, unless the run has been reported. */
    LAUNCHER_EXPECT_END,
    LAUNCHER_KILL_FAMILY,
};

typedef struct {
    int start_errno; /* not 0 if the command could not be started */
    int wait_status;
    int64_t wall_ns;
    struct rusage usage;
} LauncherReport;
