/* perf stat's report, as text or as -x writes it, in any locale: a record with a field an event. A file of
 * several reports is a table with a row each. */
#include "base/text.h"
#include "model/table.h"
#include "readers/heading.h"
#include "readers/reader.h"
#include "readers/sheet.h"

#include <math.h>

#define COUNT "^ *(?<count><not [a-z]+>|\\d+(?:[.,'\\x80-\\xFF]{1,3}\\d+| \\d{3})*)"

static const char text_pattern[] =
    COUNT " +(?:(?<unit>msec|ns|us|Joules|MiB|Bytes) +)?(?<event>[A-Za-z]\\S*)"
          " *(?:#[^(]*|\\(msec\\)[^(]*)?(?:\\( *\\+-[^)]*\\) *)?(?:\\((?<running>[\\d.,]+)%\\))? *$";
static const char time_pattern[] = COUNT "(?: \\+- \\S+)? seconds (?<event>time elapsed|user|sys)";
static const char csv_pattern[] =
    "^(?<count><not [a-z]+>|\\d+(?:[.,]\\d+)?)([,;|\\t])(?<unit>[A-Za-z]*)\\2"
    "(?<event>[A-Za-z][^/,;|\\t]*(?:/[^/]*/\\w*)?)\\2(?:[\\d.,]+%\\2)?\\d+\\2(?<running>\\d+[.,]\\d+)";
static const char opening[] = "Performance counter stats for ";

typedef struct {
    GRegex *text, *time, *csv;
    Table *reports;
    Value *report;
    Value *hybrid; /* for each event: the sums of `counted` and of `running` over the kinds of core */
} Stats;

static void stats_clear(Stats *stats) {
    g_regex_unref(stats->text);
    g_regex_unref(stats->time);
    g_regex_unref(stats->csv);
    table_free(stats->reports);
    value_unref(stats->report);
    value_unref(stats->hybrid);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stats, stats_clear)

static bool recognise(const char *head) {
    return strstr(head, opening) || text_matches(csv_pattern, head);
}

/* No locale is needed: counts are whole or have two decimals, so a last mark that three digits follow parts
 * thousands. Only seconds, which ALWAYS_DECIMAL marks, may have three decimals. */
static double parse_count(const char *text, bool always_decimal) {
    double digits = 0;
    int decimals = -1;
    for (; *text; text++) {
        if (g_ascii_isdigit(*text))
            digits = digits * 10 + (*text - '0');
        decimals = *text == '.' || *text == ','              ? 0
                   : decimals >= 0 && g_ascii_isdigit(*text) ? decimals + 1
                                                             : -1;
    }
    return decimals > 0 && (always_decimal || decimals != 3) ? digits / pow(10, decimals) : digits;
}

static Value *count_value(const char *event, const char *count, const char *unit_text) {
    WrittenUnit written = {.factor = 1};
    written_unit_parse(unit_text, &written, NULL);
    if (*count != '<')
        return value_number(parse_count(count, false) * written.factor, written.unit);
    g_autofree char *reason =
        strstr(count, "supported")
            ? g_strdup_printf(
                  "the machine that ran perf stat cannot count %s; virtual machines often have no counters",
                  event)
            : g_strdup_printf("perf stat never got to count %s; count fewer events, or run for longer",
                              event);
    return value_unavailable_in(written.unit, CAUSE_UNMEASURED, reason);
}

/* Without root, perf adds the modifier u to every event, which would give them other names. */
static char *event_name(const char *event) {
    size_t length = strlen(event);
    size_t modifier = g_str_has_suffix(event, ":u/")                                   ? 3
                      : g_str_has_suffix(event, ":u") || g_str_has_suffix(event, "/u") ? 2
                                                                                       : 0;
    g_autofree char *bare = g_strndup(event, length - modifier);
    return heading_name(bare);
}

/* On a hybrid processor, perf scales each kind of core's count up to the whole run, so their sum would count
 * the run twice. Weighting each by the share of the run that it covered undoes that. */
static void add_to_hybrid(Stats *stats, const char *event, const Value *count, double running) {
    if (!value_get(stats->hybrid, event))
        value_set(stats->hybrid, event, value_record());
    Value *sums = (Value *)value_get(stats->hybrid, event);
    if (count->type == VALUE_QUANTITY) {
        double counted = fmax(value_get_number(sums, "counted"), 0) + count->quantity.number * running;
        double covered = fmax(value_get_number(sums, "running"), 0) + running;
        value_set(sums, "counted", value_number(counted, UNIT_NONE));
        value_set(sums, "running", value_number(covered, UNIT_NONE));
        value_set(stats->report, event, value_number(counted / MIN(covered, 1), count->quantity.unit));
    } else if (!value_get(stats->report, event)) {
        value_set(stats->report, event, value_ref(count));
    }
}

static void add_ratio(Value *report, const char *name, const char *above, const char *below, Unit unit) {
    const Value *numerator = value_get(report, above), *denominator = value_get(report, below);
    if (!numerator || !denominator)
        return;
    const Value *lack = numerator->type == VALUE_UNAVAILABLE ? numerator : denominator;
    value_set(report, name,
              lack->type == VALUE_UNAVAILABLE
                  ? value_unavailable_in(unit, CAUSE_UNMEASURED, lack->unavailable.reason)
                  : value_number(numerator->quantity.number / denominator->quantity.number, unit));
}

static void end_report(Stats *stats) {
    add_ratio(stats->report, "ipc", "instructions", "cycles", UNIT_NONE);
    add_ratio(stats->report, "branch_miss_rate", "branch_misses", "branches", UNIT_PERCENT);
    add_ratio(stats->report, "cache_miss_rate", "cache_misses", "cache_references", UNIT_PERCENT);
    if (value_field_count(stats->report) > (value_get(stats->report, TABLE_LABEL) != NULL))
        table_add_row(stats->reports, stats->report);
    value_unref(stats->report);
    value_unref(stats->hybrid);
    stats->report = value_record();
    stats->hybrid = value_record();
}

/* Some versions of perf give the clocks no unit: the oldest count milliseconds, and newer ones nanoseconds.
 */
static const char *unit_of_event(const char *name, const char *count, const char *unit) {
    if (*unit || (!g_str_equal(name, "task_clock") && !g_str_equal(name, "cpu_clock")))
        return unit;
    return parse_count(count, false) == parse_count(count, true) && strpbrk(count, ".,") ? "ms" : "ns";
}

static void add_event(Stats *stats, const GMatchInfo *match) {
    g_autofree char *event = g_match_info_fetch_named(match, "event");
    g_autofree char *count = g_match_info_fetch_named(match, "count");
    g_autofree char *unit = g_match_info_fetch_named(match, "unit");
    g_autofree char *running = g_match_info_fetch_named(match, "running");
    g_autofree char *name = event_name(event);
    /* CSV has no opening line: an event that comes again starts the next report. */
    if (value_get(stats->report, name) && g_match_info_get_regex(match) == stats->csv)
        end_report(stats);
    Value *value = count_value(event, count, unit_of_event(name, count, unit));
    if (g_str_has_prefix(event, "cpu_core/") || g_str_has_prefix(event, "cpu_atom/"))
        add_to_hybrid(stats, name + MIN(strlen(name), strlen("cpu_core_")), value,
                      running && *running ? parse_count(running, true) / 100 : 1);
    value_set(stats->report, name, value);
}

static void add_time(Stats *stats, const GMatchInfo *match) {
    g_autofree char *event = g_match_info_fetch_named(match, "event");
    g_autofree char *count = g_match_info_fetch_named(match, "count");
    const char *name = g_str_equal(event, "user") ? "user" : g_str_equal(event, "sys") ? "system" : "wall";
    value_set(stats->report, name, value_number(parse_count(count, true), UNIT_SECONDS));
}

static bool take_match(Stats *stats, const GRegex *regex, const char *line,
                       void (*add)(Stats *, const GMatchInfo *)) {
    g_autoptr(GMatchInfo) match = NULL;
    bool matches = g_regex_match(regex, line, 0, &match);
    if (matches)
        add(stats, match);
    return matches;
}

/* The opening goes on "'./sort 5000' (3 runs):". */
static void start_report(Stats *stats, const char *rest) {
    end_report(stats);
    const char *start = rest + (*rest == '\'');
    g_autofree char *command = g_strndup(start, (strrchr(start, '\'') ?: strchrnul(start, ':')) - start);
    value_set(stats->report, TABLE_LABEL, value_text(command));
}

static void read_line(Stats *stats, Input *input, Slice line) {
    const char *opened = strstr(line.start, opening);
    bool in_text = value_get(stats->report, TABLE_LABEL) != NULL;
    char first = line.start[strspn(line.start, " ")];
    if (opened)
        start_report(stats, opened + strlen(opening));
    else if (!in_text)
        take_match(stats, stats->csv, line.start, add_event);
    else if (!take_match(stats, stats->time, line.start, add_time) && !value_get(stats->report, "wall") &&
             !take_match(stats, stats->text, line.start, add_event) && first && first != '#' && first != '(')
        input_reject(input, line);
}

static Value *read_reports(Input *input, const Value *options, GError **error) {
    (void)options;
    g_auto(Stats) stats = {g_regex_new(text_pattern, G_REGEX_RAW, 0, NULL),
                           g_regex_new(time_pattern, G_REGEX_RAW, 0, NULL),
                           g_regex_new(csv_pattern, G_REGEX_RAW, 0, NULL),
                           table_new(),
                           value_record(),
                           value_record()};
    for (Slice line; input_line(input, &line);) {
        read_line(&stats, input, line);
        if (MAX(value_field_count(stats.report), table_width(stats.reports)) > SHEET_MOST_COLUMNS) {
            fail(error, "%s has more than %d columns; count fewer events", input->name, SHEET_MOST_COLUMNS);
            return NULL;
        }
    }
    end_report(&stats);
    size_t rows = table_rows(stats.reports);
    if (!rows) {
        fail(error,
             "%s holds no counts from perf stat; those by interval (-I) or by processor (-A) are not read",
             input->name);
        return NULL;
    }
    if (rows == 1)
        return table_row(stats.reports, 0);
    Value *table = value_table(stats.reports);
    stats.reports = table_new();
    return table;
}

const Reader reader_perf_stat = {"perf-stat", "perf stat, as text or CSV", recognise, read_reports,
                                 .view = {"What perf stat counted."}};
