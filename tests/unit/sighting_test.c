/* What is seen of threads, and what the ledger makes of it. */
#include "test.h"

#include "os/clock.h"
#include "os/file.h"
#include "profile/ledger.h"
#include "profile/sighting.h"

#include <linux/io_uring.h>
#include <sched.h>
#include <sys/syscall.h>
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

TEST(a_thread_without_a_stack_is_not_hidden) {
    struct io_uring_params polled = {.flags = IORING_SETUP_SQPOLL, .sq_thread_idle = 1};
    g_auto(Fd) ring = (int)syscall(SYS_io_uring_setup, 1, &polled);
    Lookout *lookout = ring < 0 ? NULL : lookout_new((Target){TARGET_RUNNING, .pid = getpid()}, NULL);
    if (!lookout)
        skip();
    Sighting worker;
    while ((worker = look(lookout)).tid && worker.seen != SEEN_WAITING)
        g_usleep(1000);
    assert_int_equal(worker.seen, SEEN_WAITING);
    assert_string_not_equal(worker.reason, REASON_HIDDEN);
    lookout_free(lookout);
}

/* Thread 1 waits for a second while thread 2 runs, which then calls exec and so becomes thread 1. */
TEST(exec_in_a_thread_counts_its_time_once) {
    const int64_t second_ns = 1000000000;
    const Sighting sightings[] = {
        {1, 1, SEEN_WAITING, .time_ns = 0},
        {1, 1, SEEN_STILL_WAITING, .time_ns = second_ns},
        {1, 1, SEEN_ACTIVE, .time_ns = second_ns},
        {1, 2, SEEN_ACTIVE, second_ns, .schedule = {second_ns, .turns = 1}},
        {1, 1, SEEN_ACTIVE, second_ns + 1000, .schedule = {second_ns, .turns = 1}},
    };
    g_autoptr(Profile) profile = profile_new("Wall time", UNIT_SECONDS, 1e-9);
    Ledger *ledger = ledger_new(profile, TICK_NS, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(sightings); i++) {
        Sighting sighting = sightings[i];
        sighting.name = "subject";
        sighting.reason = "[sleep]";
        ledger_enter(ledger, &sighting);
    }
    ledger_close(ledger);
    ledger_add_running(ledger, NULL);
    assert_near(profile_total(profile).weight, 2e9, 1000);
    ledger_free(ledger);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_life_is_timed_more_finely_than_the_rounds),
        cmocka_unit_test(a_thread_without_a_stack_is_not_hidden),
        cmocka_unit_test(exec_in_a_thread_counts_its_time_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
