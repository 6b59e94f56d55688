/* The reports of wrk and of wrk2, its fork with a constant rate. The names are those of a load block. */
#include "model/table.h"
#include "readers/reader.h"
#include "readers/slice.h"

#include <math.h>

typedef struct {
    const char *suffix;
    double factor;
} Suffix;

/* wrk's own spellings: "m" is a minute, and its kilobyte is binary. */
static const Suffix times[] = {{"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}, {0}};
static const Suffix sizes[] = {{"B", 1}, {"KB", 0x1p10}, {"MB", 0x1p20}, {"GB", 0x1p30}, {"TB", 0x1p40}, {0}};
static const Suffix counts[] = {{"", 1}, {0}};

/* In a pattern, a word `$name` is a figure, and any other must be there as it stands. */
static const char *const lines[] = {
    "$threads threads and $connections connections",
    "Latency $mean $stddev $max",
    "$requests requests in $duration $read read",
    "Socket errors: connect $connect_errors read $read_errors write $write_errors timeout $timeouts",
    "Non-2xx or 3xx responses: $bad_statuses",
    "Requests/sec: $rate",
};
static const char *const errors[] = {"connect_errors", "read_errors",  "write_errors",
                                     "timeouts",       "bad_statuses", NULL};
static const char *const latencies[] = {"mean", "stddev", "max", NULL};

static const struct {
    double percent;
    const char *name;
} percentiles[] = {{50, "p50"}, {75, "p75"}, {90, "p90"}, {99, "p99"}, {99.9, "p999"}, {99.99, "p9999"}};

typedef struct {
    Value *record;
    Table *spectrum;
    bool uncorrected; /* within the second distribution of `wrk2 -U`, which is passed over */
} Report;

static void report_clear(Report *report) {
    g_clear_pointer(&report->record, value_unref);
    g_clear_pointer(&report->spectrum, table_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Report, report_clear)

static bool recognise(const char *head) {
    return strstr(head, " threads and ") && strstr(head, " test @ ");
}

/* NaN unless WORD is a number with one of SUFFIXES, and perhaps a comma. */
static double parse_figure(Slice word, const Suffix *suffixes) {
    if (!word.length || !g_ascii_isdigit(*word.start))
        return NAN;
    char *end;
    double number = g_ascii_strtod(word.start, &end);
    Slice suffix = slice_between(end, slice_end(word) - slice_ends(word, ","));
    for (; suffixes->suffix; suffixes++)
        if (slice_is(suffix, suffixes->suffix))
            return number * suffixes->factor;
    return NAN;
}

static Value *figure_value(const char *name, Slice word) {
    if (g_strv_contains(latencies, name) || g_str_equal(name, "duration"))
        return value_number(parse_figure(word, times), UNIT_SECONDS);
    if (g_str_equal(name, "read"))
        return value_number(parse_figure(word, sizes), UNIT_BYTES);
    return value_number(parse_figure(word, counts), g_str_equal(name, "rate") ? UNIT_PER_SECOND : UNIT_NONE);
}

/* The figures of LINE, or NULL if it does not match PATTERN. */
static Value *match_line(Slice line, const char *pattern) {
    g_auto(GStrv) parts = g_strsplit(pattern, " ", 0);
    g_autoptr(Value) figures = value_record();
    for (char **part = parts; *part; part++) {
        Slice word = slice_take_word(&line);
        if (**part == '$' && word.length && (g_ascii_isdigit(*word.start) || slice_find(word, "nan")))
            value_set(figures, *part + 1, figure_value(*part + 1, word));
        else if (!slice_is(word, *part))
            return NULL;
    }
    return g_steal_pointer(&figures);
}

/* "99% 1.20ms", or a row of wrk2's spectrum: milliseconds, a fraction, a count, and 1 / (1 - fraction). */
static void read_distribution(Report *report, Slice line) {
    Slice first = slice_take_word(&line), second = slice_take_word(&line), third = slice_take_word(&line);
    double percent = parse_figure(first, (const Suffix[]){{"%", 1}, {0}});
    for (size_t i = 0; i < G_N_ELEMENTS(percentiles); i++)
        if (percent == percentiles[i].percent)
            value_set(report->record, percentiles[i].name,
                      value_number(parse_figure(second, times), UNIT_SECONDS));
    double latency_ms = parse_figure(first, counts), fraction = parse_figure(second, counts), requests;
    if (isnan(latency_ms) || !(fraction <= 1) || !slice_to_count(third, &requests))
        return;
    g_autoptr(Value) row = value_record();
    value_set(row, "percentile", value_number(fraction, UNIT_PERCENT));
    value_set(row, "latency", value_number(latency_ms / 1e3, UNIT_SECONDS));
    value_set(row, "requests", value_number(requests, UNIT_NONE));
    table_add_row(report->spectrum, row);
}

static void read_line(Report *report, Slice line) {
    report->uncorrected |= slice_find(line, "Uncorrected Latency") != NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(Value) figures = match_line(line, lines[i]);
        if (figures) {
            value_set_all(report->record, figures);
            return;
        }
    }
    if (!report->uncorrected)
        read_distribution(report, line);
}

/* wrk prints a line of errors only if there were some. */
static void count_errors(Value *record) {
    double sum = 0;
    for (const char *const *name = errors; *name; name++) {
        if (!value_get(record, *name))
            value_set(record, *name, value_number(0, UNIT_NONE));
        sum += value_get_number(record, *name);
    }
    value_set(record, "errors", value_number(sum, UNIT_NONE));
    if (sum > 0)
        value_set(record, "caution",
                  value_text("Some requests failed. wrk counts a reply with a bad status like any other, and "
                             "leaves a request that timed out from its latencies."));
}

/* Without a reply, wrk prints latencies of 0. */
static void mark_gaps(Value *record) {
    const char *silence = value_get_number(record, "max") > 0 ? NULL : "wrk timed no reply";
    for (const char *const *name = latencies; silence && *name; name++)
        value_set(record, *name, value_unavailable_in(UNIT_SECONDS, CAUSE_UNMEASURED, silence));
    for (size_t i = 0; i < G_N_ELEMENTS(percentiles); i++) {
        const char *remedy = percentiles[i].percent > 99 ? "only wrk2 --latency prints this percentile"
                                                         : "wrk prints percentiles only with --latency";
        if (silence || !value_get(record, percentiles[i].name))
            value_set(record, percentiles[i].name,
                      value_unavailable_in(UNIT_SECONDS, CAUSE_UNMEASURED, silence ?: remedy));
    }
}

static Value *read_report(Input *input, const Value *options, GError **error) {
    (void)options;
    g_auto(Report) report = {.spectrum = table_new()};
    for (Slice line; input_line(input, &line);) {
        bool starts = slice_starts(line, "Running ") && slice_find(line, " test @ ");
        if (starts && report.record) {
            fail_at(error, input_place(input),
                    "a second report of wrk; give each a file or a run of its own");
            return NULL;
        }
        if (starts)
            report.record = value_record();
        else if (report.record)
            read_line(&report, line);
    }
    if (isnan(value_get_number(report.record, "rate"))) {
        fail(error, "%s holds no whole report of wrk; let it connect, and run to its end", input->name);
        return NULL;
    }
    count_errors(report.record);
    mark_gaps(report.record);
    if (table_rows(report.spectrum))
        value_set(report.record, "spectrum", value_table(g_steal_pointer(&report.spectrum)));
    return g_steal_pointer(&report.record);
}

static const char *const shown[] = {"rate", "requests", "errors", "mean", "p50", "p90", "p99", "max", NULL};

const Reader reader_wrk = {"wrk", "the report of wrk or wrk2", recognise, read_report,
                           .view = {"Rate and latencies, as wrk reports them.", shown,
                                    .note = "wrk waits for a reply before it sends again, so its latencies "
                                            "understate a stall. wrk2 counts from when a request was due."}};
