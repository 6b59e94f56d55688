/* Work that carries on during the engine's waits. A task is a coroutine: it has a stack of its own, but runs
 * only while everything else waits (os/loop.h), so nothing needs a lock. */
#pragma once

#include <stdbool.h>

typedef struct Task Task;

/* Calls WORK(DATA), and returns when that first waits or has ended. Not from within a task. */
Task *task_start(void (*work)(void *data), void *data);
/* From now on the task's waits end at once, with WAIT_STOPPED. Returns when its work has, and frees it. */
void task_stop(Task *task);
/* Whether the caller is a task that has been told to stop. */
bool task_is_stopped(void);

/* For os/loop.c. In a task, lets the rest run until READY(DATA) or a stop; outside one, returns false. */
bool task_wait(bool (*ready)(const void *data), const void *data);
/* For os/loop.c. Gives each task that is ready a turn. */
void tasks_resume(void);
