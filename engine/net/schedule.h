/* The load generator's book-keeping: when requests fall due, and what became of them. It reads no clock and
 * touches no socket. Times count from the start of the run.
 *
 * With a rate, request N is due at N / rate. The queue of those that wait for a connection is then just a
 * range of numbers, which takes no memory however long it grows. */
#pragma once

#include "model/random.h"
#include "net/generator.h"

typedef struct {
    const LoadOrder *order;
    LoadTally *tally;
    int64_t now_ns;
    uint64_t taken, due; /* requests from TAKEN up to DUE are in the queue */
    int64_t next_sample_ns, window_start_ns;
    Random random;
} Schedule;

Schedule schedule_new(const LoadOrder *order, LoadTally *tally);

/* Moves time on to NOW_NS, while SPARE connections have no request. */
void schedule_advance(Schedule *schedule, int64_t now_ns, size_t spare);
/* No more requests fall due. */
void schedule_stop(Schedule *schedule);

/* Takes the request that has waited longest, if there is one. */
bool schedule_take(Schedule *schedule, int64_t *due_ns);
/* When there will next be a request to take; INT64_MAX if never. */
int64_t schedule_next_ns(const Schedule *schedule);

/* Each request that was taken ends in one of these ways. */
void schedule_replied(Schedule *schedule, int64_t due_ns, int status);
void schedule_timed_out(Schedule *schedule, int64_t limit_ns);
void schedule_failed(Schedule *schedule, Fault fault, const char *cause);
