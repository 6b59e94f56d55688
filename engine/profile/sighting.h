/* Looks at threads through /proc, which neither stops nor wakes them. */
#pragma once

#include "profile/cfi.h"
#include "profile/target.h"

#include <sys/types.h>

/* The scheduler's account of a thread. It is up to date only while the thread is blocked. */
typedef struct {
    int64_t running_ns, runnable_ns;
    int64_t turns; /* on a processor */
} Schedule;

typedef enum {
    SEEN_ACTIVE,        /* running or runnable */
    SEEN_WAITING,       /* in a wait that had not been seen */
    SEEN_STILL_WAITING, /* in the same wait as at the last look */
    SEEN_GONE,
} Seen;

typedef struct {
    pid_t pid, tid;
    Seen seen;
    int64_t time_ns;     /* for one that is gone, when it probably went */
    int64_t previous_ns; /* of the last look, or the start of the watch; or when it was probably born */
    bool ends_process;   /* the last of its threads is gone */
    Schedule schedule;
    Schedule inherited; /* what it had used before the watch began; zeros for a thread born since */
    const char *name;   /* interned: the process's */

    /* Of a new wait: */
    const char *reason; /* static */
    char *maps;         /* /proc/PID/maps if it may have changed; or NULL */
    Snapshot snapshot;  /* only the stack pointer and the program counter are known; no stack if hidden */
} Sighting;

/* The reason of a wait that this user may not look into. */
extern const char REASON_HIDDEN[];

typedef struct Lookout Lookout;

/* For a command, whose launcher adopts orphans, or a running process. ERROR says what this kernel lacks. */
Lookout *lookout_new(Target target, GError **error);
void lookout_free(Lookout *lookout);

/* One Sighting of each thread. The array owns them. */
GArray *lookout_round(Lookout *lookout);
/* Notes only which threads are still there, which is some fifty times cheaper than a round. */
void lookout_call_roll(Lookout *lookout);
