#include "blocks/bench_warnings.h"

#include "blocks/body_labelled.h"
#include "blocks/company.h"
#include "blocks/trials_view.h"
#include "measure/cautions.h"

#include <string.h>

/* Starting a process takes about half a millisecond. */
static const double shortest_s = 0.002;
static const double busy_share = 0.25;

/* Each follows the names of the rows that it concerns. */
static const char *const sample_warnings[] = {
    [CAUTION_DRIFT] = "the time drifted by over 10% from the early runs to the late ones. Raise warmup, or "
                      "undo what each run leaves behind with prepare.",
    [CAUTION_TWO_MODES] = "the times fall into two groups, so one median hides half the story. Look at "
                          "wall.runs, and try pinning with cpus.",
    [CAUTION_OUTLIERS] = "a tenth of the runs took over twice the median. Close other programs, or raise "
                         "warmup if caches were cold.",
};
static const char short_warning[] = "under 2 ms, much of which is starting a process. Give it more work, or "
                                    "let it time itself and print a \"metric:\" line.";

static const char *row_warning(const Outcome *outcome, const Value *wall) {
    if (wall->type != VALUE_QUANTITY || !wall->quantity.runs)
        return NULL;
    /* The noise in so short a time is not worth a second warning, nor any if the subject times itself. */
    if (wall->quantity.number < shortest_s)
        return value_get_flag(outcome->result->details, "reports") ? NULL : short_warning;
    const GArray *runs = wall->quantity.runs;
    return sample_warnings[caution_for(&g_array_index(runs, double, 0), runs->len)];
}

/* One warning of each sort, however many rows earn it. */
static void warn_of_rows(const Outcome *outcome, const Column *walls, Display *display) {
    g_autofree const char **warnings = g_new(const char *, walls->length);
    for (size_t row = 0; row < walls->length; row++) {
        g_autoptr(Value) wall = column_get(walls, row);
        warnings[row] = row_warning(outcome, wall);
    }
    for (size_t row = 0; row < walls->length; row++) {
        if (!warnings[row])
            continue;
        size_t more = 0;
        for (size_t other = row + 1; other < walls->length; other++) {
            if (warnings[other] == warnings[row]) {
                warnings[other] = NULL;
                more++;
            }
        }
        g_autofree char *title = trials_row_title(outcome, outcome->value->table, row, NULL);
        g_autofree char *text = more ? g_strdup_printf("\"%s\" and %zu more: %s", title, more, warnings[row])
                                     : g_strdup_printf("\"%s\": %s", title, warnings[row]);
        display_add(display, EXHIBIT_WARNING, NULL, text);
    }
}

static void warn_of_others(const Outcome *outcome, Display *display) {
    double others = value_get_number(outcome->result->details, "others");
    g_autoptr(GPtrArray) company = company_of(display->evaluation->plan, outcome->block);
    if (!(others > busy_share) || company->len > 1)
        return;
    g_autofree char *text = g_strdup_printf(
        "The machine was busy: other programs used %.0f%% of its processors. Close them, and measure again.",
        100 * others);
    display_add(display, EXHIBIT_WARNING, NULL, text);
}

/* The compiler heeds the last -O, and without one does not optimise. */
static bool is_debug_build(const char *cflags) {
    const char *level = g_strrstr(cflags, "-O");
    return !level || level[2] == '0' || level[2] == 'g' || strstr(cflags, "-fsanitize=");
}

/* A label such as "O0" or "debug" shows that the build is what is being studied. */
static bool runs_unawares(const Labelled *line, const char *subject) {
    g_auto(GStrv) words = g_strsplit(line->text, " ", 2);
    const char *program = g_str_has_prefix(words[0], "./") ? words[0] + 2 : words[0];
    return g_str_equal(program, subject) &&
           !g_regex_match_simple("o0|debug|san|unopt", line->label, G_REGEX_CASELESS, 0);
}

static void warn_of_builds(const Outcome *outcome, Display *display) {
    g_autoptr(GArray) lines = labelled_parse(outcome->block, NULL, NULL);
    for (size_t i = 0; lines && i < outcome->block->index; i++) {
        const Outcome *above = display->evaluation->outcomes->pdata[i];
        const char *cflags = above->block->name ? value_get_text(above->options, "cflags") : NULL;
        for (size_t j = 0; cflags && is_debug_build(cflags) && j < lines->len; j++) {
            if (!runs_unawares(&g_array_index(lines, Labelled, j), above->block->name))
                continue;
            g_autofree char *text = g_strdup_printf(
                "%s is a debug build (%s), whose times say little about a release. Build it with -O2 and no "
                "sanitizer, or label it \"debug\" if that is the point.",
                above->block->name, cflags);
            display_add(display, EXHIBIT_WARNING, NULL, text);
            break;
        }
    }
}

void bench_add_warnings(const Outcome *outcome, Display *display) {
    const Value *value = outcome_value(outcome, VALUE_TABLE);
    const Column *walls = value ? table_find(value->table, "wall", NULL) : NULL;
    if (!walls || walls->length > MOST_POINTS)
        return;
    warn_of_builds(outcome, display);
    warn_of_others(outcome, display);
    warn_of_rows(outcome, walls, display);
}
