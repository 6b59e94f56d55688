/* What an iperf3 client prints with --json: a record of the whole test, and a `timeline` of its intervals. */
#include "model/table.h"
#include "readers/json_text.h"
#include "readers/reader.h"

#include <math.h>

static bool recognise(const char *head) {
    return json_text_start(head) && strstr(head, "\"connected\"") && strstr(head, "\"iperf 3");
}

/* NaN if it is missing. */
static double number_of(const json_t *object, const char *key) {
    const json_t *json = json_object_get(object, key);
    return json_is_number(json) ? json_number_value(json) : NAN;
}

static double bytes_per_second(const json_t *sum) {
    return number_of(sum, "bits_per_second") / 8;
}

static void set_figure(Value *record, const char *name, double number, Unit unit) {
    value_set(record, name,
              isnan(number) ? value_unavailable_in(unit, CAUSE_UNMEASURED,
                                                   "iperf3 did not report it; it reads TCP's state only "
                                                   "where the client sends")
                            : value_number(number, unit));
}

typedef struct {
    double sum, mean, least, most; /* NaN if no stream has the figure */
} Across;

/* A figure of TCP's state across STREAMS, or across their member SIDE. Where it is unknown, iperf3 writes 0.
 */
static Across across_streams(const json_t *streams, const char *side, const char *key) {
    double sum = 0, count = 0, least = NAN, most = NAN;
    for (size_t i = 0; i < json_array_size(streams); i++) {
        const json_t *stream = json_array_get(streams, i);
        stream = side ? json_object_get(stream, side) : stream;
        double number = number_of(stream, key);
        if (!(number > 0) || json_is_false(json_object_get(stream, "sender")))
            continue;
        sum += number;
        count++;
        least = fmin(least, number);
        most = fmax(most, number);
    }
    return count > 0 ? (Across){sum, sum / count, least, most} : (Across){NAN, NAN, NAN, NAN};
}

static void set_if_known(Value *row, const char *name, double number, Unit unit) {
    if (!isnan(number))
        value_set(row, name, value_number(number, unit));
}

static Value *read_timeline(const json_t *intervals) {
    Table *table = table_new();
    for (size_t i = 0; i < json_array_size(intervals); i++) {
        const json_t *sum = json_object_get(json_array_get(intervals, i), "sum");
        const json_t *streams = json_object_get(json_array_get(intervals, i), "streams");
        if (json_is_true(json_object_get(sum, "omitted")))
            continue;
        g_autoptr(Value) row = value_record();
        value_set(row, "time", value_number(number_of(sum, "end"), UNIT_SECONDS));
        value_set(row, "throughput", value_number(bytes_per_second(sum), UNIT_BITS_PER_SECOND));
        set_if_known(row, "retransmits", number_of(sum, "retransmits"), UNIT_NONE);
        set_if_known(row, "cwnd", across_streams(streams, NULL, "snd_cwnd").sum, UNIT_BYTES);
        set_if_known(row, "rtt", across_streams(streams, NULL, "rtt").mean / 1e6, UNIT_SECONDS);
        set_if_known(row, "jitter", number_of(sum, "jitter_ms") / 1e3, UNIT_SECONDS);
        set_if_known(row, "loss", number_of(sum, "lost_percent") / 100, UNIT_PERCENT);
        table_add_row(table, row);
    }
    return value_table(table);
}

static void set_tcp(Value *record, const json_t *end) {
    const json_t *streams = json_object_get(end, "streams");
    set_figure(record, "retransmits", number_of(json_object_get(end, "sum_sent"), "retransmits"), UNIT_NONE);
    set_figure(record, "max_cwnd", across_streams(streams, "sender", "max_snd_cwnd").most, UNIT_BYTES);
    set_figure(record, "rtt", across_streams(streams, "sender", "mean_rtt").mean / 1e6, UNIT_SECONDS);
    set_figure(record, "min_rtt", across_streams(streams, "sender", "min_rtt").least / 1e6, UNIT_SECONDS);
    set_figure(record, "max_rtt", across_streams(streams, "sender", "max_rtt").most / 1e6, UNIT_SECONDS);
    const char *congestion = json_string_value(json_object_get(end, "sender_tcp_congestion"));
    if (congestion)
        value_set(record, "congestion", value_text(congestion));
}

static void set_udp(Value *record, const json_t *sum) {
    value_set(record, "packets", value_number(number_of(sum, "packets"), UNIT_NONE));
    value_set(record, "lost", value_number(number_of(sum, "lost_packets"), UNIT_NONE));
    value_set(record, "loss", value_number(number_of(sum, "lost_percent") / 100, UNIT_PERCENT));
    value_set(record, "jitter", value_number(number_of(sum, "jitter_ms") / 1e3, UNIT_SECONDS));
}

/* NULL if the test has no totals. The chief figures come first, since a sweep shows only the first few. */
static Value *read_totals(const json_t *test, const json_t *end) {
    const json_t *udp = json_object_get(end, "sum"), *sent = json_object_get(end, "sum_sent") ?: udp;
    const json_t *received = json_object_get(end, "sum_received");
    /* Older versions give UDP one sum, of what was sent. */
    double arrived = received ? 1 : 1 - number_of(udp, "lost_percent") / 100;
    received = received ?: udp;
    if (isnan(bytes_per_second(received) * arrived))
        return NULL;
    Value *record = value_record();
    value_set(record, "throughput", value_number(bytes_per_second(received) * arrived, UNIT_BITS_PER_SECOND));
    if (udp)
        set_udp(record, udp);
    else
        set_tcp(record, end);
    value_set(record, "send_rate", value_number(bytes_per_second(sent), UNIT_BITS_PER_SECOND));
    set_if_known(record, "reverse_throughput",
                 bytes_per_second(json_object_get(end, "sum_received_bidir_reverse")), UNIT_BITS_PER_SECOND);
    value_set(record, "sent", value_number(number_of(sent, "bytes"), UNIT_BYTES));
    value_set(record, "received", value_number(round(number_of(received, "bytes") * arrived), UNIT_BYTES));
    value_set(record, "duration", value_number(number_of(received, "end"), UNIT_SECONDS));
    value_set(record, "streams", value_number(number_of(test, "num_streams"), UNIT_NONE));
    const json_t *cpu = json_object_get(end, "cpu_utilization_percent");
    value_set(record, "client_cpu", value_number(number_of(cpu, "host_total") / 100, UNIT_PERCENT));
    value_set(record, "server_cpu", value_number(number_of(cpu, "remote_total") / 100, UNIT_PERCENT));
    return record;
}

static Value *read_test(Input *input, const Value *options, GError **error) {
    (void)options;
    if (!json_text_start(input_head(input))) {
        fail(error, "%s holds no JSON; run iperf3 with --json", input->name);
        return NULL;
    }
    g_autoptr(json_t) json = json_text_read(input, error);
    if (!json)
        return NULL;
    /* With --json, some versions exit with status 0 after an error. */
    const char *message = json_string_value(json_object_get(json, "error"));
    if (message) {
        fail(error, "iperf3 failed: %s", message);
        return NULL;
    }
    const json_t *start = json_object_get(json, "start");
    if (json_object_get(start, "accepted_connection")) {
        fail(error, "%s is from iperf3's server, which knows only its own end; use the client's",
             input->name);
        return NULL;
    }
    Value *record = read_totals(json_object_get(start, "test_start"), json_object_get(json, "end"));
    if (!record) {
        fail(error, "%s holds no totals of an iperf3 test; let the client run to its end", input->name);
        return NULL;
    }
    value_set(record, "timeline", read_timeline(json_object_get(json, "intervals")));
    return record;
}

static const char *const shown[] = {
    "throughput", "reverse_throughput", "retransmits", "rtt", "max_cwnd", "loss", "jitter", NULL};
static const char *const series[] = {"throughput", NULL};

const Reader reader_iperf3 = {"iperf3", "an iperf3 client's --json", recognise, read_test,
                              .view = {"The test as iperf3 reports it. Throughput is what the receiver got.",
                                       shown, .series = series, .series_label = "throughput",
                                       .series_caption = "Throughput in each interval, at the client."}};
