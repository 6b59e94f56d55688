/* What a profile observes, and which processes that comes to. */
#pragma once

#include "base/error.h"
#include "os/lineage.h"

typedef enum {
    TARGET_COMMAND, /* what the launcher PID is yet to start, from its exec on */
    TARGET_RUNNING, /* the process PID and its descendants, present and future */
    TARGET_SYSTEM,  /* all that runs on any processor */
} TargetKind;

typedef struct {
    TargetKind kind;
    pid_t pid;
    bool only_descendants; /* of a running PID, which is a launcher */
} Target;

/* An array of pid_t, as things stand now. A command has no processes yet. */
GArray *target_processes(Target target);
