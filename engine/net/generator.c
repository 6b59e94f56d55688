/* The load generator's event loop: one thread gives the requests of a schedule to a pool of connections. */
#include "net/connection.h"
#include "net/schedule.h"
#include "os/clock.h"

#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    EVENTS_AT_ONCE = 256,
    OTHER_DESCRIPTORS = 16,
    LONGEST_WAIT_NS = 10000000, /* before it looks whether the engine wants it to stop */
    WAKE_EARLY_NS = 50000,
};

typedef struct {
    Connection connection; /* first, since events point to it */
    GList link;            /* in the pool's SPARE or BUSY */
    int64_t due_ns, deadline_ns;
} Slot;

typedef struct {
    Peer peer;
    Schedule schedule;
    int64_t start_ns;
    int64_t spun_ns;    /* waited on the processor, which is no work */
    GQueue spare, busy; /* of Slot; those that are busy, in order of their deadlines */
} Pool;

static int64_t elapsed_ns(const Pool *pool) {
    return clock_now_ns() - pool->start_ns;
}

static void tick(Pool *pool) {
    schedule_advance(&pool->schedule, elapsed_ns(pool), pool->spare.length);
}

static void release(Pool *pool, Slot *slot) {
    g_queue_unlink(&pool->busy, &slot->link);
    g_queue_push_tail_link(&pool->spare, &slot->link);
}

static void settle(Pool *pool, Slot *slot, Exchange exchange) {
    if (exchange == EXCHANGE_REPLIED)
        schedule_replied(&pool->schedule, slot->due_ns, slot->connection.status);
    else if (exchange == EXCHANGE_FAILED)
        schedule_failed(&pool->schedule, slot->connection.fault, slot->connection.cause);
    if (exchange != EXCHANGE_PENDING)
        release(pool, slot);
}

/* A request that has queued gets its full patience once more. Otherwise, under overload, each would be sent
 * with no time left, and the server would seem to answer none. */
static void send_due(Pool *pool) {
    int64_t due_ns;
    for (guint left = pool->spare.length; left && schedule_take(&pool->schedule, &due_ns); left--) {
        Slot *slot = g_queue_pop_head_link(&pool->spare)->data;
        g_queue_push_tail_link(&pool->busy, &slot->link);
        slot->due_ns = due_ns;
        slot->deadline_ns = pool->schedule.now_ns + pool->schedule.order->patience_ns;
        settle(pool, slot, connection_request(&slot->connection));
    }
}

static void expire_busy(Pool *pool) {
    for (Slot *slot; (slot = g_queue_peek_head(&pool->busy)) && slot->deadline_ns <= pool->schedule.now_ns;) {
        connection_close(&slot->connection);
        schedule_timed_out(&pool->schedule, slot->deadline_ns - slot->due_ns);
        release(pool, slot);
    }
}

static int await_events(const Pool *pool, struct epoll_event *events, int64_t wait_ns) {
    struct timespec wait = {.tv_nsec = CLAMP(wait_ns, 0, LONGEST_WAIT_NS)};
    return epoll_pwait2(pool->peer.epoll_fd, events, EVENTS_AT_ONCE, &wait, NULL);
}

static int64_t next_duty_ns(Pool *pool) {
    const Slot *oldest = g_queue_peek_head(&pool->busy);
    int64_t request_ns = pool->spare.length ? schedule_next_ns(&pool->schedule) : INT64_MAX;
    return MIN(request_ns, oldest ? oldest->deadline_ns : INT64_MAX);
}

/* Waking from a timer takes about as long as a reply on loopback, and would count as latency. So it wakes
 * early and spins; but only with nothing in flight, when the server has no use for the processor. */
static int await_duty(Pool *pool, struct epoll_event *events, int64_t duty_ns) {
    int64_t wait_ns = duty_ns - elapsed_ns(pool);
    if (pool->busy.length || wait_ns <= 0)
        return await_events(pool, events, wait_ns);
    if (wait_ns > WAKE_EARLY_NS)
        return await_events(pool, events, wait_ns - WAKE_EARLY_NS);
    int count = await_events(pool, events, 0);
    if (count)
        return count;
    pool->spun_ns += wait_ns;
    while (elapsed_ns(pool) < duty_ns)
        continue;
    return 0;
}

static void handle(Pool *pool, const struct epoll_event *event) {
    Slot *slot = event->data.ptr;
    if (slot->connection.fd < 0) /* closed since the event was reported */
        return;
    bool was_busy = slot->connection.busy;
    Exchange exchange = connection_advance(&slot->connection, event->events);
    tick(pool);
    if (was_busy)
        settle(pool, slot, exchange);
}

static void generate(Pool *pool) {
    struct epoll_event events[EVENTS_AT_ONCE];
    pool->start_ns = clock_now_ns();
    for (int64_t duty_ns = 0; duty_ns != INT64_MAX; duty_ns = next_duty_ns(pool)) {
        int count = await_duty(pool, events, duty_ns);
        for (int i = 0; i < count; i++) {
            handle(pool, &events[i]);
            send_due(pool);
        }
        tick(pool);
        if (pool->peer.sheet->stop)
            schedule_stop(&pool->schedule);
        if (count < EVENTS_AT_ONCE) /* otherwise the reply may be here already */
            expire_busy(pool);
        send_due(pool);
    }
}

/* Connections that are kept are opened before the clock starts. One that fails is tried again for a request.
 */
static bool connect_all(Pool *pool, Slot *slots, GError **error) {
    const LoadOrder *order = &pool->peer.sheet->order;
    size_t connecting = 0;
    for (size_t i = 0; i < order->connections; i++)
        connecting += connection_open(&slots[i].connection) == EXCHANGE_PENDING;
    struct epoll_event events[EVENTS_AT_ONCE];
    for (int64_t deadline_ns = clock_now_ns() + order->patience_ns;
         connecting && clock_now_ns() < deadline_ns;) {
        int count = await_events(pool, events, LONGEST_WAIT_NS);
        for (int i = 0; i < count; i++) {
            Connection *connection = events[i].data.ptr;
            connecting -= connection->connecting;
            connection_advance(connection, events[i].events);
        }
    }
    for (size_t i = 0; i < order->connections; i++)
        if (slots[i].connection.connecting)
            connection_close(&slots[i].connection);
    return pool->peer.sheet->tally.connects || slots->connection.fault == FAULT_RESET ||
           fail(error, "could not connect to port %d of %s: %s; is the server running?", order->port,
                order->host, slots->connection.cause ?: "no answer");
}

static bool allow_descriptors(size_t connections, GError **error) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    if (connections + OTHER_DESCRIPTORS > limit.rlim_max)
        return fail(
            error,
            "needs %zu descriptors, and the hard limit is %ju; lower `connections`, or raise `ulimit -Hn`",
            connections + OTHER_DESCRIPTORS, (uintmax_t)limit.rlim_max);
    return setrlimit(RLIMIT_NOFILE, &limit) == 0 ||
           fail_errno(error, "cannot raise its limit of descriptors");
}

static double cpu_used_s(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return timeval_s(usage.ru_utime) + timeval_s(usage.ru_stime);
}

static bool run_pool(Pool *pool, GError **error) {
    LoadSheet *sheet = pool->peer.sheet;
    if (await_events(pool, (struct epoll_event[EVENTS_AT_ONCE]){0}, 0) < 0)
        return fail_errno(error, "cannot wait with epoll_pwait2, which came with Linux 5.11");
    g_autofree Slot *slots = g_new0(Slot, sheet->order.connections);
    for (Slot *slot = slots; slot < slots + sheet->order.connections; slot++) {
        *slot = (Slot){{&pool->peer, .fd = -1}, .link.data = slot};
        g_queue_push_tail_link(&pool->spare, &slot->link);
    }
    if (sheet->order.keep_alive && !connect_all(pool, slots, error))
        return false;
    double before_s = cpu_used_s();
    generate(pool);
    sheet->tally.cpu_s = MAX(0, cpu_used_s() - before_s - (double)pool->spun_ns / 1e9);
    sheet->tally.elapsed_s = clock_since_s(pool->start_ns);
    return true;
}

bool generator_run(LoadSheet *sheet, GError **error) {
    const LoadOrder *order = &sheet->order;
    if (!allow_descriptors(order->connections, error))
        return false;
    g_autofree char *port = g_strdup_printf("%d", order->port);
    struct addrinfo *address;
    int problem = getaddrinfo(order->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &address);
    if (problem)
        return fail(error, "could not look up %s: %s", order->host, gai_strerror(problem));
    /* By default the kernel may wake a sleeper 50 us late, which is as long as a reply on loopback takes. */
    prctl(PR_SET_TIMERSLACK, 1UL);
    Pool pool = {{sheet, address, epoll_create1(0)}, .schedule = schedule_new(order, &sheet->tally)};
    bool ran = run_pool(&pool, error);
    close(pool.peer.epoll_fd);
    freeaddrinfo(address);
    return ran;
}
