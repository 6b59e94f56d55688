#include "net/load.h"

#include "os/clock.h"
#include "os/task.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct Load {
    int fd;
    LoadSheet *sheet;
};

Load *load_new(GError **error) {
    g_autoptr(Load) load = g_new(Load, 1);
    *load = (Load){memfd_create("load", MFD_CLOEXEC), MAP_FAILED};
    if (load->fd >= 0 && ftruncate(load->fd, sizeof(LoadSheet)) == 0)
        load->sheet = mmap(NULL, sizeof(LoadSheet), PROT_READ | PROT_WRITE, MAP_SHARED, load->fd, 0);
    if (load->sheet != MAP_FAILED)
        return g_steal_pointer(&load);
    fail_errno(error, "cannot share memory with the load generator");
    return NULL;
}

void load_free(Load *load) {
    if (load->sheet != MAP_FAILED)
        munmap(load->sheet, sizeof(LoadSheet));
    if (load->fd >= 0)
        close(load->fd);
    g_free(load);
}

Process *load_prepare(const Load *load, Command placed, GError **error) {
    g_autofree char *program = helper_path("generator");
    placed.argv = (const char *[]){program, NULL};
    placed.channel_fd = load->fd;
    return process_new(&placed, error);
}

/* A task that has been stopped cannot wait in the loop. A request may queue, and then be sent, for its
 * patience. */
static bool wind_up(LoadSheet *sheet, GError **error) {
    sheet->stop = true;
    int64_t deadline_ns = clock_after_ns(1) + 2 * sheet->order.patience_ns;
    while (!sheet->finished && clock_now_ns() < deadline_ns)
        g_usleep(G_TIME_SPAN_MILLISECOND);
    return sheet->finished || wait_check(WAIT_STOPPED, error);
}

static bool await_generator(LoadSheet *sheet, Process *generator, int64_t deadline_ns, GError **error) {
    WaitEnd end = loop_wait(process_ended(generator), deadline_ns);
    if (end == WAIT_STOPPED)
        return wind_up(sheet, error);
    Exit exit;
    return wait_check(end, error) && process_wait(generator, deadline_ns, &exit, error) &&
           exit_check(&exit, error);
}

static uint64_t count_statuses(const LoadTally *tally, int from, int below) {
    uint64_t count = 0;
    for (int status = from; status < below; status++)
        count += tally->statuses[status];
    return count;
}

static bool check_sheet(const LoadSheet *sheet, GError **error) {
    if (*sheet->failure)
        return fail(error, "%s", sheet->failure);
    return count_statuses(&sheet->tally, 0, STATUS_CODES) ||
           fail(error, "had no HTTP reply to any of %" G_GUINT64_FORMAT " requests: %s", sheet->tally.ended,
                *sheet->tally.first_fault ? sheet->tally.first_fault : "it ended too soon");
}

static bool write_order(LoadSheet *sheet, const LoadOrder *order, const GString *request, GError **error) {
    if (request->len > LONGEST_REQUEST)
        return fail(error, "has a request of more than %d MiB; shorten its `body`", LONGEST_REQUEST >> 20);
    memset(sheet, 0, offsetof(LoadSheet, request));
    memcpy(sheet->request, request->str, request->len);
    sheet->order = *order;
    sheet->order.request_length = request->len;
    return true;
}

const LoadTally *load_run(Load *load, Process *generator, const LoadOrder *order, const GString *request,
                          int64_t deadline_ns, GError **error) {
    if (!wait_check(task_is_stopped() ? WAIT_STOPPED : WAIT_DONE, error) ||
        !write_order(load->sheet, order, request, error))
        return NULL;
    process_start(generator);
    bool ran = await_generator(load->sheet, generator, deadline_ns, error) && check_sheet(load->sheet, error);
    return ran ? &load->sheet->tally : NULL;
}

/* It takes one in every ONE_IN requests to lie beyond the percentile. */
static Value *percentile(const Histogram *latencies, unsigned one_in) {
    if (latencies->count >= one_in)
        return value_number((double)histogram_quantile_ns(latencies, 1 - 1.0 / one_in) / 1e9, UNIT_SECONDS);
    g_autofree char *reason =
        g_strdup_printf("this percentile takes %u requests in a run; raise `duration` or `rate`", one_in);
    return value_unavailable_in(UNIT_SECONDS, CAUSE_UNMEASURED, reason);
}

static void set_count(Value *record, const char *name, uint64_t count) {
    value_set(record, name, value_number((double)count, UNIT_NONE));
}

static void set_counts(Value *record, const LoadTally *tally) {
    static const char *const faults[FAULTS] = {"connect_errors", "resets", "timeouts", "malformed"};
    for (Fault fault = 0; fault < FAULTS; fault++)
        set_count(record, faults[fault], tally->faults[fault]);
    for (int from = 200; from < STATUS_CODES; from += 100) {
        g_autofree char *name = g_strdup_printf("status_%dxx", from / 100);
        set_count(record, name, count_statuses(tally, from, from + 100));
    }
    set_count(record, "connects", tally->connects);
    set_count(record, "queued", tally->queued);
}

Value *load_tally_record(const LoadTally *tally) {
    const Histogram *latencies = &tally->latencies;
    double duration_s = (double)tally->duration_ns / 1e9;
    double mean_s = latencies->sum_ns / 1e9 / (double)latencies->count;
    Value *record = value_record();
    value_set(record, "rate", value_number((double)tally->good_in_window / duration_s, UNIT_PER_SECOND));
    set_count(record, "requests", tally->ended);
    set_count(record, "errors", tally->ended - count_statuses(tally, 0, FIRST_ERROR_STATUS));
    value_set(record, "mean", value_number(mean_s, UNIT_SECONDS));
    value_set(record, "p50", percentile(latencies, 2));
    value_set(record, "p90", percentile(latencies, 10));
    value_set(record, "p99", percentile(latencies, 100));
    value_set(record, "p999", percentile(latencies, 1000));
    value_set(record, "max", value_number((double)latencies->max_ns / 1e9, UNIT_SECONDS));
    value_set(record, "in_flight", value_number(tally->in_flight_sum / (double)tally->samples, UNIT_NONE));
    value_set(record, "little",
              value_number((double)tally->timed_in_window / duration_s * mean_s, UNIT_NONE));
    set_counts(record, tally);
    double span_s = fmax(tally->elapsed_s, duration_s);
    value_set(record, "transfer", value_number((double)tally->bytes / span_s, UNIT_BYTES_PER_SECOND));
    value_set(record, "generator_cpu", value_number(tally->cpu_s / span_s, UNIT_PERCENT));
    value_set(record, "generator_lag",
              value_number(tally->lag_sum_ns / 1e9 / (double)tally->ended, UNIT_SECONDS));
    return record;
}
