/* gprof's flat profile: a row a function. The call graph that may follow is passed over, since its times are
 * apportioned by call counts and not measured. */
#include "model/table.h"
#include "readers/figure.h"
#include "readers/heading.h"
#include "readers/reader.h"
#include "readers/slice.h"

#include <math.h>
#include <stdio.h>

/* Share, cumulative and self seconds; then calls and two times a call, which a function built without -pg
 * lacks. */
enum { SHARE, CUMULATIVE, SELF, CALLS, SELF_PER_CALL, TOTAL_PER_CALL, FIGURES };

static bool recognise(const char *head) {
    return strstr(head, "Flat profile:\n") && strstr(head, "cumulative");
}

/* Passes the heading "time seconds seconds calls ms/call ms/call name", and gives its unit in seconds. */
static bool pass_heading(Input *input, double *per_call_s) {
    for (Slice line; input_line(input, &line);) {
        char unit[4];
        if (sscanf(line.start, " time seconds seconds calls %3[A-Za-z]/call", unit) != 1)
            continue;
        WrittenUnit written;
        *per_call_s = g_str_equal(unit, "Ks")                    ? 1e3
                      : written_unit_parse(unit, &written, NULL) ? written.factor
                                                                 : NAN;
        return true;
    }
    return false;
}

/* Returns the function's name, or NULL. */
static const char *parse_row(Slice rest, double figures[FIGURES]) {
    size_t count = 0;
    while (count < FIGURES && g_ascii_isdigit(*slice_trim(rest).start))
        figures[count++] = figure_parse(slice_take_word(&rest), &(Slice){0});
    const char *name = slice_trim(rest).start;
    return (count == CALLS || count == FIGURES) && *name ? name : NULL;
}

static Value *count_or_reason(double number, Unit unit) {
    return isnan(number) ? value_unavailable_in(unit, CAUSE_UNMEASURED, "gprof counted no calls of it")
                         : value_number(number, unit);
}

static Value *read_flat_profile(Input *input, const Value *options, GError **error) {
    (void)options;
    double per_call_s, total_s = 0;
    if (!pass_heading(input, &per_call_s)) {
        fail(error, "%s holds no flat profile; run gprof -b -p PROGRAM gmon.out", input->name);
        return NULL;
    }
    g_autoptr(Value) value = value_table(table_new());
    for (Slice line; input_line(input, &line) && *g_strchomp(line.start);) {
        double figures[FIGURES] = {NAN, NAN, NAN, NAN, NAN, NAN};
        const char *name = parse_row((Slice){line.start, strlen(line.start)}, figures);
        if (!name) {
            input_reject(input, line);
            continue;
        }
        total_s = figures[CUMULATIVE];
        g_autoptr(Value) row = value_record();
        value_set(row, TABLE_LABEL, value_text(name));
        /* gprof's rounding can give one function 100.17%; with no samples at all, it prints shares of 0. */
        value_set(row, "share",
                  total_s > 0 ? value_number(MIN(figures[SHARE] / 100, 1), UNIT_PERCENT)
                              : value_unavailable_in(UNIT_PERCENT, CAUSE_UNMEASURED,
                                                     "gprof took no samples; give the program more work"));
        value_set(row, "self", value_number(figures[SELF], UNIT_SECONDS));
        value_set(row, "calls", count_or_reason(figures[CALLS], UNIT_NONE));
        value_set(row, "self_per_call", count_or_reason(figures[SELF_PER_CALL] * per_call_s, UNIT_SECONDS));
        value_set(row, "total_per_call", count_or_reason(figures[TOTAL_PER_CALL] * per_call_s, UNIT_SECONDS));
        table_add_row(value->table, row);
    }
    value_set(value, "time", value_number(total_s, UNIT_SECONDS));
    return g_steal_pointer(&value);
}

const Reader reader_gprof = {"gprof", "gprof's flat profile", recognise, read_flat_profile,
                             .view = {"Functions by their own time, as gprof reports it.", .rows = 10,
                                      .note = "gprof counts calls exactly and samples time. It does not see "
                                              "time in shared libraries or in the kernel."}};
