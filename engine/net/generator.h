/* What the engine and the load generator (net/generator_main.c) tell each other, through memory that they
 * share. The generator is a program of its own so that it is placed like any command: a process with threads
 * cannot enter a link's namespaces. */
#pragma once

#include "base/error.h"
#include "net/histogram.h"

#include <stdatomic.h>

enum { LONGEST_HOST = 255, LONGEST_REQUEST = 4 << 20, FIRST_ERROR_STATUS = 400, STATUS_CODES = 600 };

typedef struct {
    char host[LONGEST_HOST + 1]; /* looked up unless it is an address, so it has passed http_target_check */
    int port;
    double rate_per_s; /* 0: as fast as replies come */
    int64_t duration_ns, patience_ns;
    size_t connections;
    bool keep_alive;
    bool head; /* replies have no body */
    size_t request_length;
} LoadOrder;

typedef enum { FAULT_CONNECT, FAULT_RESET, FAULT_TIMEOUT, FAULT_MALFORMED, FAULTS } Fault;

typedef struct {
    int64_t duration_ns; /* for which requests fell due */
    uint64_t ended, connects, bytes;
    uint64_t faults[FAULTS], statuses[STATUS_CODES];
    char first_fault[120]; /* described */
    /* Requests with a latency, and good replies, that ended within one duration of the first. Starting there
     * keeps a long round trip, and ending there a straggler, from lowering the rate. */
    uint64_t timed_in_window, good_in_window;
    uint64_t queued; /* requests that fell due while every connection was taken */
    uint64_t samples;
    double in_flight_sum; /* over the SAMPLES */
    double lag_sum_ns;    /* over all requests: from falling due to being noticed */
    double cpu_s, elapsed_s;
    Histogram latencies;
} LoadTally;

typedef struct {
    LoadOrder order;
    atomic_bool stop;     /* set by the engine: no more requests fall due */
    atomic_bool finished; /* set by the generator: TALLY is complete, or FAILURE says why not */
    char failure[400];
    LoadTally tally;
    char request[LONGEST_REQUEST];
} LoadSheet;

/* Carries out SHEET's order, and fills in its tally, which starts as zeros. Changes the limits of the
 * process, and leaves connections for its exit to close. */
bool generator_run(LoadSheet *sheet, GError **error);
