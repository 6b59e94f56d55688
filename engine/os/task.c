/* Each task is a thread, because sanitizers and debuggers understand those. The right to run is handed back
 * and forth, so only one thread is ever awake. */
#include "os/task.h"

#include <glib.h>

struct Task {
    void (*work)(void *data);
    void *data;
    GThread *thread;
    GAsyncQueue *to_task, *to_engine;
    bool (*ready)(const void *data); /* NULL unless it waits */
    const void *awaited;
    bool stopped;
};

static GSList *tasks;
static Task *running; /* NULL while the engine itself runs */

static void give_turn(Task *task) {
    running = task;
    g_async_queue_push(task->to_task, task);
    g_async_queue_pop(task->to_engine);
    running = NULL;
}

static void *live(void *data) {
    Task *task = data;
    g_async_queue_pop(task->to_task);
    task->work(task->data);
    g_async_queue_push(task->to_engine, task);
    return NULL;
}

Task *task_start(void (*work)(void *data), void *data) {
    g_assert(!running);
    Task *task = g_new(Task, 1);
    *task = (Task){work, data, .to_task = g_async_queue_new(), .to_engine = g_async_queue_new()};
    task->thread = g_thread_new("task", live, task);
    tasks = g_slist_append(tasks, task);
    give_turn(task);
    return task;
}

void task_stop(Task *task) {
    task->stopped = true;
    if (task->ready)
        give_turn(task);
    g_thread_join(task->thread);
    tasks = g_slist_remove(tasks, task);
    g_async_queue_unref(task->to_task);
    g_async_queue_unref(task->to_engine);
    g_free(task);
}

bool task_is_stopped(void) {
    return running && running->stopped;
}

bool task_wait(bool (*ready)(const void *data), const void *data) {
    Task *task = running;
    if (task && !task->stopped && !ready(data)) {
        task->ready = ready;
        task->awaited = data;
        g_async_queue_push(task->to_engine, task);
        g_async_queue_pop(task->to_task);
        task->ready = NULL;
    }
    return task != NULL;
}

void tasks_resume(void) {
    for (const GSList *each = tasks; each; each = each->next) {
        Task *task = each->data;
        if (task->ready && task->ready(task->awaited))
            give_turn(task);
    }
}
