#include "net/schedule.h"

#include <math.h>

enum { MEAN_SAMPLE_GAP_NS = 100000 };

Schedule schedule_new(const LoadOrder *order, LoadTally *tally) {
    tally->duration_ns = order->duration_ns;
    return (Schedule){order, tally, .now_ns = 0};
}

static bool is_open_loop(const Schedule *schedule) {
    return schedule->order->rate_per_s > 0;
}

static int64_t due_at_ns(const Schedule *schedule, uint64_t request) {
    return (int64_t)ceil((double)request * 1e9 / schedule->order->rate_per_s);
}

/* How many requests have fallen due by TIME_NS. */
static uint64_t due_by(const Schedule *schedule, int64_t time_ns) {
    if (!is_open_loop(schedule))
        return schedule->taken;
    time_ns = MIN(time_ns, schedule->tally->duration_ns - 1);
    return time_ns < 0 ? 0 : (uint64_t)((double)time_ns * schedule->order->rate_per_s / 1e9) + 1;
}

/* Nothing has ended since time last moved, so the count at each instant in between is known without having
 * woken for it. The gaps are random, so that they cannot fall in step with the requests. */
static void sample_in_flight(Schedule *schedule) {
    LoadTally *tally = schedule->tally;
    while (schedule->next_sample_ns < MIN(schedule->now_ns, tally->duration_ns)) {
        tally->in_flight_sum += (double)(due_by(schedule, schedule->next_sample_ns) - tally->ended);
        tally->samples++;
        schedule->next_sample_ns += (int64_t)(random_uniform(&schedule->random) * 2 * MEAN_SAMPLE_GAP_NS);
    }
}

static void notice_due(Schedule *schedule, size_t spare) {
    uint64_t due = due_by(schedule, schedule->now_ns);
    if (!is_open_loop(schedule) || due <= schedule->due)
        return;
    int64_t middle_ns = (due_at_ns(schedule, schedule->due) + due_at_ns(schedule, due - 1)) / 2;
    if (spare)
        schedule->tally->lag_sum_ns += (double)(due - schedule->due) * (double)(schedule->now_ns - middle_ns);
    else
        schedule->tally->queued += due - schedule->due;
    schedule->due = due;
}

/* Returns whether they ended within the window in which rates are counted. */
static bool add_latencies(Schedule *schedule, int64_t latency_ns, uint64_t count) {
    LoadTally *tally = schedule->tally;
    if (!tally->latencies.count)
        schedule->window_start_ns = schedule->now_ns;
    histogram_add(&tally->latencies, latency_ns, count);
    bool in_window = schedule->now_ns - schedule->window_start_ns < tally->duration_ns;
    tally->timed_in_window += in_window ? count : 0;
    return in_window;
}

static void add_faults(Schedule *schedule, Fault fault, const char *cause, uint64_t count) {
    LoadTally *tally = schedule->tally;
    if (!*tally->first_fault)
        g_strlcpy(tally->first_fault, cause, sizeof tally->first_fault);
    tally->faults[fault] += count;
    tally->ended += count;
}

static void expire_queued(Schedule *schedule) {
    uint64_t overdue = due_by(schedule, schedule->now_ns - schedule->order->patience_ns);
    if (overdue <= schedule->taken)
        return;
    add_latencies(schedule, schedule->order->patience_ns, overdue - schedule->taken);
    add_faults(schedule, FAULT_TIMEOUT, "no connection came free in time", overdue - schedule->taken);
    schedule->taken = overdue;
}

void schedule_advance(Schedule *schedule, int64_t now_ns, size_t spare) {
    schedule->now_ns = now_ns;
    sample_in_flight(schedule);
    notice_due(schedule, spare);
    expire_queued(schedule);
}

void schedule_stop(Schedule *schedule) {
    schedule->tally->duration_ns = MIN(schedule->tally->duration_ns, schedule->now_ns + 1);
}

bool schedule_take(Schedule *schedule, int64_t *due_ns) {
    if (is_open_loop(schedule) ? schedule->taken == schedule->due
                               : schedule->now_ns >= schedule->tally->duration_ns)
        return false;
    *due_ns = is_open_loop(schedule) ? due_at_ns(schedule, schedule->taken) : schedule->now_ns;
    schedule->taken++;
    return true;
}

int64_t schedule_next_ns(const Schedule *schedule) {
    if (!is_open_loop(schedule))
        return schedule->now_ns < schedule->tally->duration_ns ? schedule->now_ns : INT64_MAX;
    return schedule->taken < due_by(schedule, INT64_MAX) ? due_at_ns(schedule, schedule->taken) : INT64_MAX;
}

void schedule_replied(Schedule *schedule, int64_t due_ns, int status) {
    bool in_window = add_latencies(schedule, schedule->now_ns - due_ns, 1);
    schedule->tally->good_in_window += in_window && status < FIRST_ERROR_STATUS;
    schedule->tally->statuses[status]++;
    schedule->tally->ended++;
}

void schedule_timed_out(Schedule *schedule, int64_t limit_ns) {
    add_latencies(schedule, limit_ns, 1);
    add_faults(schedule, FAULT_TIMEOUT, "no complete reply came in time", 1);
}

void schedule_failed(Schedule *schedule, Fault fault, const char *cause) {
    add_faults(schedule, fault, cause, 1);
}
