/* The histograms that bpftrace (hist, lhist) and BCC's tools print. A row is a bin from LOW up to, but
 * without, HIGH. The tools count whole numbers, so BCC's "4 -> 7" and bpftrace's "[4, 8)" are the same bin.
 */
#include "base/text.h"
#include "model/table.h"
#include "readers/heading.h"
#include "readers/reader.h"

#include <math.h>

#define BOUND "(-?\\d+[KMGTPE]?|\\.\\.\\.)"
#define BPFTRACE_BIN "^[[(]" BOUND "(?:, " BOUND ")?([])]) +(\\d+) \\|"
#define BCC_BIN "^ *(\\d+)(?: +-> +(\\d+))? +(:) (\\d+) +\\|"
#define BCC_HEADING "^ *(\\S.*?) +: count +distribution"

typedef struct {
    char *title;      /* of the histogram being read */
    WrittenUnit unit; /* its FACTOR is 0 if the heading names none */
    size_t number;    /* counts the histograms from 1 */
    Table *table;
} Histograms;

static GStrv groups_of(const GRegex *regex, const char *line) {
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, line, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}

/* From a word of a name such as "usecs" or "@read_bytes[cat]". */
static WrittenUnit unit_in(const char *heading) {
    static const char *const units[][2] = {{"ns|nsecs?", "ns"}, {"us|usecs?", "us"},  {"ms|msecs?", "ms"},
                                           {"secs?", "s"},      {"kb|kbytes", "KiB"}, {"bytes", "B"}};
    WrittenUnit unit = {UNIT_NONE, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(units) && !unit.factor; i++) {
        g_autofree char *pattern = g_strdup_printf("^[^[]*(?<![a-z])(%s)(?![a-z])", units[i][0]);
        if (g_regex_match_simple(pattern, heading, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            written_unit_parse(units[i][1], &unit, NULL);
    }
    return unit;
}

static double bound(const char *text, double open_end) {
    static const char multiples[] = "KMGTPE";
    char *end;
    double number = g_ascii_strtod(text, &end);
    if (end == text)
        return open_end;
    return *end ? number * pow(1024, (double)(strchr(multiples, *end) - multiples) + 1) : number;
}

/* GROUPS are those of either pattern: the bounds, the mark that closes them, and the count. */
static void add_bin(Histograms *histograms, char *const *groups) {
    double low = bound(groups[1], -INFINITY), factor = histograms->unit.factor ?: 1;
    double high = (*groups[2] ? bound(groups[2], INFINITY) : low) + (*groups[3] != ')');
    g_autoptr(Value) row = value_record();
    value_set(row, "map", value_text(histograms->title ?: ""));
    value_set(row, "histogram", value_number((double)histograms->number, UNIT_NONE));
    value_set(row, "low", value_number(low * factor, histograms->unit.unit));
    value_set(row, "high", value_number(high * factor, histograms->unit.unit));
    value_set(row, "count", value_number(g_ascii_strtod(groups[4], NULL), UNIT_NONE));
    table_add_row(histograms->table, row);
}

/* The unit that `columns` gives to `low` stands for both bounds of every histogram. */
static bool begin(Histograms *histograms, const char *heading, const Value *options, GError **error) {
    const char *declared = value_get_text(value_get(options, "columns"), "low");
    histograms->number++;
    histograms->unit = unit_in(heading);
    return !declared || written_unit_parse(declared, &histograms->unit, error);
}

static void set_title(Histograms *histograms, const char *text, size_t length) {
    g_free(histograms->title);
    histograms->title = g_strstrip(g_strndup(text, length));
}

static bool read_lines(Histograms *histograms, Input *input, const Value *options, GError **error) {
    g_autoptr(GRegex) bins = g_regex_new("(?|" BPFTRACE_BIN "|" BCC_BIN ")", G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) headings = g_regex_new(BCC_HEADING, G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
    bool is_pending = true; /* a map has been named, and has shown no bin yet */
    for (Slice line; input_line(input, &line);) {
        g_auto(GStrv) bin = groups_of(bins, line.start);
        g_auto(GStrv) heading = groups_of(headings, line.start);
        if ((heading || (bin && is_pending)) &&
            !begin(histograms, heading ? heading[1] : histograms->title ?: "", options, error))
            return false;
        is_pending &= !heading && !bin;
        if (bin) {
            add_bin(histograms, bin);
        } else if (*line.start == '@' && g_str_has_suffix(g_strchomp(line.start), ":")) {
            set_title(histograms, line.start, strlen(line.start) - 1);
            is_pending = true;
        } else if (strstr(line.start, " = ") && !g_str_has_prefix(line.start, "avg = ")) {
            set_title(histograms, line.start, line.length);
        } else if (strchr(line.start, '|')) {
            input_reject(input, line);
        }
    }
    return table_rows(histograms->table) || fail(error, "%s has no histogram with a bin in it", input->name);
}

static Value *read_histograms(Input *input, const Value *options, GError **error) {
    g_autoptr(Table) table = table_new();
    Histograms histograms = {.table = table};
    bool done = read_lines(&histograms, input, options, error);
    g_free(histograms.title);
    return done ? value_table(g_steal_pointer(&table)) : NULL;
}

static bool recognise_histograms(const char *head) {
    return (strstr(head, " |") || strstr(head, " distribution")) &&
           text_matches(BPFTRACE_BIN "|" BCC_HEADING, head);
}

const Reader reader_histogram = {"histogram",
                                 "the histograms of bpftrace and BCC",
                                 recognise_histograms,
                                 read_histograms,
                                 {.has_bins = true}};
