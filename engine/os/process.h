/* The one way to start a process. Each gets a launcher (helpers/launcher.c) as its parent, which times it and
 * ends it with all its descendants when the Process is freed or the engine dies. */
#pragma once

#include "os/capture.h"
#include "os/loop.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/types.h>

typedef struct {
    const char *const *argv;        /* argv[0] is sought on the PATH of ENVIRONMENT */
    const char *const *environment; /* NULL: the engine's own */
    const char *folder;             /* NULL: the engine's own */
    Capture *capture;               /* NULL: output is discarded. Standard input is always empty */
    int output_fd;                  /* unless 0, takes standard output, and what no CAPTURE takes */
    int channel_fd;                 /* unless 0, inherited as PROCESS_CHANNEL_FD */
    const cpu_set_t *cpus;          /* NULL: the engine's own */
    const char *network;            /* the path of a network namespace (net/link.h); NULL: the engine's own */
} Command;

enum { PROCESS_CHANNEL_FD = 59 };

/* How one run ended, and what it used together with the descendants that it waited for. */
typedef struct {
    int status; /* as a shell gives it: 128 + N after signal N */
    int signal; /* 0 unless a signal ended it */
    double wall_s;
    struct rusage usage;
} Exit;

typedef struct Process Process;

/* Prepares COMMAND without starting it. */
Process *process_new(const Command *command, GError **error);
/* Kills whatever still runs, and waits until it is gone. */
void process_free(Process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

/* The launcher's id. What a child inherits can be attached to it before the start: processor affinity, or
 * perf events with `inherit` and `enable_on_exec`, which then see the command and never the launcher. */
pid_t process_launcher(const Process *process);

/* Starts the command; again, if it has ended. */
void process_start(Process *process);
/* Starts it, once, as a family: that has ended when no descendant is left, daemons included, and its Exit
 * covers them all. If the command fails, or a daemon after it, the rest are killed. */
void process_start_family(Process *process);
typedef enum { STOP_NEEDLESS, STOP_TERMINATED, STOP_KILLED } StopMeans;
/* Ends a family: SIGTERM to each process, and after GRACE_S SIGKILL. process_wait then returns at once. */
StopMeans process_stop_family(Process *process, double grace_s);
/* Becomes true, during a loop_wait, when the command has ended. */
const bool *process_ended(const Process *process);
/* Waits for the end. Fails if the command could not start, at DEADLINE_NS, or on an interrupt; how a command
 * that did run ended is in EXIT. */
bool process_wait(Process *process, int64_t deadline_ns, Exit *exit, GError **error);

/* Runs COMMAND once, and fails unless its status is 0. */
bool process_run(const Command *command, int64_t deadline_ns, GError **error);

/* Fails unless the status is 0: "exited with status 3", "was killed by SIGSEGV (Segmentation fault)". */
bool exit_check(const Exit *exit, GError **error);
/* Fails unless END is WAIT_DONE: "timed out", "was interrupted". */
bool wait_check(WaitEnd end, GError **error);

/* Where a shell with ENVIRONMENT in FOLDER would find the program NAME, or NULL. */
char *program_find(const char *name, const char *const *environment, const char *folder);

/* The path of one of the engine's own helpers, which lie in ../libexec/perfnote from the program, and
 * beside each other. */
char *helper_path(const char *name);
/* The path of NAME in ../share/perfnote, where the book and the starters are installed. */
char *shared_path(const char *name);
