/* The load generator's arithmetic, on a simulated clock. */
#include "test.h"

#include "net/http_target.h"
#include "net/load.h"
#include "net/schedule.h"
#include "net/service_port.h"
#include "os/file.h"
#include "os/lineage.h"

#include <arpa/inet.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static const int64_t MILLISECOND_NS = 1000000, SECOND_NS = 1000000000;

/* Loads a server that answers each request after SERVICE_NS, but none from 1 s to THAW_NS, over one
 * connection. */
static Value *simulate(const LoadOrder *order, int64_t service_ns, int64_t thaw_ns) {
    g_autofree LoadTally *tally = g_new0(LoadTally, 1);
    Schedule schedule = schedule_new(order, tally);
    for (int64_t next_ns, due_ns; (next_ns = schedule_next_ns(&schedule)) != INT64_MAX;) {
        schedule_advance(&schedule, MAX(next_ns, schedule.now_ns), 1);
        if (!schedule_take(&schedule, &due_ns))
            continue;
        int64_t start_ns = schedule.now_ns >= SECOND_NS ? MAX(schedule.now_ns, thaw_ns) : schedule.now_ns;
        schedule_advance(&schedule, start_ns + service_ns, 0);
        schedule_replied(&schedule, due_ns, 200);
    }
    return load_tally_record(tally);
}

TEST(a_freeze_delays_every_request_that_falls_due_in_it) {
    LoadOrder order = {.rate_per_s = 1000, .duration_ns = 4 * SECOND_NS, .patience_ns = 2 * SECOND_NS};
    g_autoptr(Value) row = simulate(&order, 1000, 2 * SECOND_NS);
    assert_near(value_get_number(row, "requests"), 4000, 0);
    assert_near(value_get_number(row, "rate"), 1000, 0);
    assert_near(value_get_number(row, "p50"), 1e-6, 1e-9);
    assert_near(value_get_number(row, "p90"), 0.6, 0.002);
    assert_near(value_get_number(row, "p99"), 0.96, 0.002);
    assert_near(value_get_number(row, "mean"), 0.125, 0.001);
    assert_near(value_get_number(row, "in_flight"), 125, 3);
    assert_near(value_get_number(row, "little"), 125, 1);
}

TEST(a_closed_loop_finds_the_peak_and_hides_a_freeze) {
    LoadOrder order = {.duration_ns = 4 * SECOND_NS, .patience_ns = 2 * SECOND_NS};
    g_autoptr(Value) row = simulate(&order, MILLISECOND_NS, 2 * SECOND_NS);
    assert_near(value_get_number(row, "rate"), 750, 1);
    assert_near(value_get_number(row, "p99"), 1e-3, 1e-6);
    assert_near(value_get_number(row, "in_flight"), 1, 0);
}

TEST(under_overload_the_queue_times_out_and_the_rate_is_the_capacity) {
    LoadOrder order = {.rate_per_s = 1000, .duration_ns = 4 * SECOND_NS, .patience_ns = SECOND_NS};
    g_autoptr(Value) row = simulate(&order, 10 * MILLISECOND_NS, 0);
    assert_near(value_get_number(row, "rate"), 100, 1);
    assert_near(value_get_number(row, "requests"), 4000, 0);
    assert_near(value_get_number(row, "timeouts"), 3500, 2);
    assert_near(value_get_number(row, "p50"), 1, 0.001);
}

TEST(a_percentile_needs_a_request_beyond_it) {
    LoadOrder order = {.rate_per_s = 100, .duration_ns = SECOND_NS, .patience_ns = SECOND_NS};
    g_autoptr(Value) row = simulate(&order, MILLISECOND_NS / 2, 0);
    assert_near(value_get_number(row, "p99"), 5e-4, 1e-6);
    assert_int_equal(value_get(row, "p999")->type, VALUE_UNAVAILABLE);
    assert_near(value_get_number(row, "in_flight"), 0.05, 0.005);
}

TEST(a_histogram_keeps_three_digits_at_any_size) {
    for (int64_t value_ns = 1; value_ns < 7200 * SECOND_NS; value_ns += value_ns / 3 + 1) {
        g_autofree Histogram *histogram = g_new0(Histogram, 1);
        histogram_add(histogram, value_ns, 9);
        histogram_add(histogram, INT64_MAX, 1);
        assert_in_range(histogram_quantile_ns(histogram, 0.9), value_ns, value_ns + value_ns / 1000);
    }
}

typedef struct {
    uint64_t groups, count;
} Summary;

static void check_group(int64_t value_ns, uint64_t count, void *data) {
    Summary *summary = data;
    summary->groups++;
    summary->count += count;
    assert_near((double)value_ns, (double)summary->count, (double)value_ns / 1000);
}

TEST(a_summary_is_short_and_true_at_each_of_its_points) {
    g_autofree Histogram *histogram = g_new0(Histogram, 1);
    for (int64_t value_ns = 1; value_ns <= 1000000; value_ns++)
        histogram_add(histogram, value_ns, 1);
    Summary summary = {0};
    histogram_summarize(histogram, check_group, &summary);
    assert_int_equal(summary.count, 1000000);
    assert_in_range(summary.groups, 100, 500);
}

TEST(a_url_gives_its_parts) {
    g_autoptr(HttpTarget) target = http_target_parse("HTTP://LocalHost:81?a b%20#c", NULL);
    assert_string_equal(target->host, "127.0.0.1");
    assert_int_equal(target->port, 81);
    assert_string_equal(target->authority, "LocalHost:81");
    assert_string_equal(target->path, "/?a%20b%20");
}

/* Returns the port. */
static int listen_on(Fd fd, const char *host, int ipv6_only) {
    struct sockaddr_in6 address = {.sin6_family = AF_INET6};
    socklen_t length = sizeof address;
    inet_pton(AF_INET6, host, &address.sin6_addr);
    if (setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &ipv6_only, sizeof ipv6_only) != 0 ||
        bind(fd, (struct sockaddr *)&address, length) != 0 || listen(fd, 1) != 0 ||
        getsockname(fd, (struct sockaddr *)&address, &length) != 0)
        skip();
    return ntohs(address.sin6_port);
}

static void assert_reached_at(const char *host, bool ipv6_only, const char *expected) {
    g_auto(Fd) fd = socket(AF_INET6, SOCK_STREAM, 0);
    Listener listener;
    assert_true(listener_find(getppid(), listen_on(fd, host, ipv6_only), &listener));
    assert_string_equal(listener.address, expected);
}

TEST(an_ipv6_socket_has_an_address_that_reaches_it) {
    assert_reached_at("::ffff:127.0.0.1", false, "127.0.0.1");
    assert_reached_at("::", false, "");
    assert_reached_at("::1", false, "::1");
    assert_reached_at("::", true, "::1");
}

static void *linger(G_GNUC_UNUSED void *data) {
    pause();
    return NULL;
}

TEST(a_listener_is_found_after_its_first_thread_has_ended) {
    g_auto(Fd) fd = socket(AF_INET6, SOCK_STREAM, 0);
    int port = listen_on(fd, "::ffff:127.0.0.1", false);
    pid_t child = fork();
    if (child == 0) {
        g_thread_new(NULL, linger, NULL);
        syscall(SYS_exit, 0);
    }
    assert_true(child > 0);
    while (!strchr("ZX", thread_state(child)))
        g_usleep(100);
    Listener listener = {0};
    listener_find(getpid(), port, &listener);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    assert_int_equal(listener.pid, child);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_freeze_delays_every_request_that_falls_due_in_it),
        cmocka_unit_test(a_closed_loop_finds_the_peak_and_hides_a_freeze),
        cmocka_unit_test(under_overload_the_queue_times_out_and_the_rate_is_the_capacity),
        cmocka_unit_test(a_percentile_needs_a_request_beyond_it),
        cmocka_unit_test(a_histogram_keeps_three_digits_at_any_size),
        cmocka_unit_test(a_summary_is_short_and_true_at_each_of_its_points),
        cmocka_unit_test(a_url_gives_its_parts),
        cmocka_unit_test(an_ipv6_socket_has_an_address_that_reaches_it),
        cmocka_unit_test(a_listener_is_found_after_its_first_thread_has_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
