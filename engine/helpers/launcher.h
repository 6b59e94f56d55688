/* What the engine and the launcher say to each other, over a SOCK_SEQPACKET socket. */
#pragma once

#include <stdint.h>
#include <sys/resource.h>

enum {
    LAUNCHER_SOCKET_FD = 3,
    LAUNCHER_CHANNEL_FD = 59, /* one more descriptor that a command may inherit, clear of those scripts use */
};

/* The launcher first sends one byte, to say that it is ready. After that, each byte that it receives starts
 * the command once, and each run is answered with a LauncherReport. */
typedef struct {
    int start_errno; /* not 0 if the command could not be started */
    int wait_status;
    int64_t wall_ns;
    struct rusage usage;
} LauncherReport;
