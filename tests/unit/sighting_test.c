/* When threads are born and go, between rounds that are far apart. */
#include "test.h"

#include "os/clock.h"
#include "profile/sighting.h"

#include <sched.h>
#include <unistd.h>

enum { PAUSE_US = 40000, TICK_NS = 10000000 };

static void *wait_for_word(void *queue) {
    return g_async_queue_pop(queue);
}

/* Of the only thread beside the main one. */
static Sighting look(Lookout *lookout) {
    g_autoptr(GArray) round = lookout_round(lookout);
    for (unsigned i = 0; i < round->len; i++)
        if (g_array_index(round, Sighting, i).tid != getpid())
            return g_array_index(round, Sighting, i);
    return (Sighting){0};
}

TEST(a_life_is_timed_more_finely_than_the_rounds) {
    Lookout *lookout = lookout_new((Target){TARGET_RUNNING, .pid = getpid()}, NULL);
    if (!lookout)
        skip();
    g_autoptr(GAsyncQueue) queue = g_async_queue_new();
    int64_t before_ns = clock_now_ns();
    GThread *thread = g_thread_new(NULL, wait_for_word, queue);
    int64_t after_ns = clock_now_ns();
    g_usleep(PAUSE_US);
    Sighting first = look(lookout);
    assert_in_range(first.previous_ns, before_ns - TICK_NS, after_ns + TICK_NS);

    g_usleep(PAUSE_US);
    before_ns = clock_now_ns();
    lookout_call_roll(lookout);
    g_async_queue_push(queue, queue);
    g_thread_join(thread);
    while (sched_getscheduler(first.tid) >= 0)
        g_usleep(100);
    Sighting last = look(lookout);
    assert_int_equal(last.seen, SEEN_GONE);
    assert_in_range(last.time_ns, before_ns, clock_now_ns());
    assert_false(last.ends_process);
    lookout_free(lookout);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_life_is_timed_more_finely_than_the_rounds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
