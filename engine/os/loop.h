/* The one place where the engine waits. It turns GLib's default main context, so whatever has a source there
 * (captured output, a sampler, the progress line) carries on during any wait. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* Only the waits of a task (os/task.h) can be stopped. */
typedef enum { WAIT_DONE, WAIT_TIMED_OUT, WAIT_INTERRUPTED, WAIT_STOPPED } WaitEnd;

/* Waits until a source sets *DONE, clock_now_ns passes DEADLINE_NS, or the user interrupts. */
WaitEnd loop_wait(const bool *done, int64_t deadline_ns);
WaitEnd loop_wait_either(const bool *done, const bool *also_done, int64_t deadline_ns);

/* From now on SIGINT, SIGTERM and SIGHUP end waits instead of the program. Under nohup, SIGHUP stays ignored.
 */
void loop_catch_interrupts(void);
/* Whether such a signal has come and is not yet acknowledged. */
bool loop_interrupted(void);
/* Lets waits work again, so that a report can still be written. */
void loop_acknowledge_interrupt(void);

/* Calls READABLE(DATA) whenever FD has input or has closed, until it returns false or the watch is freed.
 * READABLE must not wait. */
typedef struct Watch Watch;
Watch *watch_new(int fd, bool (*readable)(void *data), void *data);
void watch_free(Watch *watch);
