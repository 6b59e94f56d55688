/* The summaries of `strace -c` and `ltrace -c`: a row a system call or function. The heading says which
 * columns there are, since `strace -U` chooses them. Several summaries, such as those of a program's 64-bit
 * and 32-bit calls, are added up. */
#include "base/text.h"
#include "model/table.h"
#include "readers/figure.h"
#include "readers/reader.h"
#include "readers/slice.h"

#include <math.h>

typedef enum { NAME, CALLS, ERRORS, SECONDS, OTHER } Role;
enum { MOST_COLUMNS = 16 };

typedef struct {
    Role roles[MOST_COLUMNS];
    size_t count;
    bool has[OTHER + 1];
} Layout;

typedef struct {
    char *name;
    double figures[OTHER]; /* by Role; NaN where a summary lacks the column */
} Call;

typedef struct {
    GPtrArray *calls;    /* of Call, in the order first seen */
    GHashTable *by_name; /* borrows them */
} Tally;

static void call_free(void *call) {
    g_free(((Call *)call)->name);
    g_free(call);
}

static void tally_clear(Tally *tally) {
    g_hash_table_unref(tally->by_name);
    g_ptr_array_unref(tally->calls);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tally, tally_clear)

static bool recognise_strace(const char *head) {
    return strstr(head, "syscall") && text_matches("^(?=.*\\bsyscall\\b).*\\bcalls\\b.*\n-+ -", head);
}

static bool recognise_ltrace(const char *head) {
    return strstr(head, "calls      function\n------ -");
}

/* Whether LINE is a heading, whose column of names is headed NAMES. */
static bool parse_heading(Slice line, const char *names, Layout *layout) {
    const char *const known[] = {names, "calls", "errors", "seconds"};
    *layout = (Layout){0};
    for (Slice word; (word = slice_take_word(&line)).length && layout->count < MOST_COLUMNS;) {
        if (slice_is(word, "%")) /* of "% time" */
            continue;
        Role role = NAME;
        while (role < OTHER && !slice_is(word, known[role]))
            role++;
        layout->roles[layout->count++] = role;
        layout->has[role] = true;
    }
    return layout->has[NAME] && layout->has[CALLS];
}

static bool parse_figure(Slice word, double *figure) {
    *figure = figure_parse(word, &word);
    return !isnan(*figure) && !word.length;
}

static size_t count_words(Slice line) {
    size_t count = 0;
    while (slice_take_word(&line).length)
        count++;
    return count;
}

/* A large figure overflows its column, so cells are told by their order. Only `errors` can be blank. */
static bool parse_row(Slice line, const Layout *layout, Slice *name, double figures[OTHER + 1]) {
    bool no_errors = count_words(line) < layout->count;
    for (size_t i = 0; i < layout->count; i++) {
        Role role = layout->roles[i];
        if (role == NAME)
            *name = i + 1 == layout->count ? slice_trim(line) : slice_take_word(&line);
        else if (role == ERRORS && no_errors)
            figures[role] = 0;
        else if (!parse_figure(slice_take_word(&line), &figures[role]))
            return false;
    }
    return name->length > 0;
}

static void tally_add(Tally *tally, Slice name, const double *figures) {
    g_autofree char *key = g_strndup(name.start, name.length);
    Call *call = g_hash_table_lookup(tally->by_name, key);
    if (!call) {
        call = g_new0(Call, 1);
        call->name = g_steal_pointer(&key);
        g_ptr_array_add(tally->calls, call);
        g_hash_table_insert(tally->by_name, call->name, call);
    }
    for (Role role = CALLS; role < OTHER; role++)
        call->figures[role] += figures[role];
}

/* Takes the rows under a heading's rule. False if the input ends before the rule that closes them. */
static bool read_rows(Input *input, const Layout *layout, Tally *tally) {
    for (Slice line; input_line(input, &line);) {
        if (slice_starts(line, "---"))
            return true;
        Slice name = {0};
        double figures[OTHER + 1] = {NAN, NAN, NAN, NAN, NAN};
        if (parse_row(line, layout, &name, figures))
            tally_add(tally, name, figures);
        else
            input_reject(input, line);
    }
    return false;
}

/* The time is `spent`, because a row may be labelled `time`. */
static Value *figures_record(Value *record, const double *figures) {
    value_set(record, "calls", value_number(figures[CALLS], UNIT_NONE));
    if (!isnan(figures[ERRORS]))
        value_set(record, "errors", value_number(figures[ERRORS], UNIT_NONE));
    if (!isnan(figures[SECONDS])) {
        value_set(record, "spent", value_number(figures[SECONDS], UNIT_SECONDS));
        value_set(record, "per_call", value_number(figures[SECONDS] / figures[CALLS], UNIT_SECONDS));
    }
    return record;
}

static Value *tally_table(const Tally *tally) {
    double total[OTHER] = {0};
    for (size_t i = 0; i < tally->calls->len; i++)
        for (Role role = CALLS; role < OTHER; role++)
            total[role] += ((const Call *)tally->calls->pdata[i])->figures[role];
    Value *value = value_table(table_new());
    for (size_t i = 0; i < tally->calls->len; i++) {
        const Call *call = tally->calls->pdata[i];
        g_autoptr(Value) row = value_record();
        value_set(row, TABLE_LABEL, value_text(call->name));
        figures_record(row, call->figures);
        if (!isnan(total[SECONDS]))
            value_set(row, "share", value_number(call->figures[SECONDS] / total[SECONDS], UNIT_PERCENT));
        table_add_row(value->table, row);
    }
    value_set(value, "total", figures_record(value_record(), total));
    return value;
}

static Value *read_summaries(Input *input, const char *tool, const char *names, GError **error) {
    g_auto(Tally)
        tally = {g_ptr_array_new_with_free_func(call_free), g_hash_table_new(g_str_hash, g_str_equal)};
    Layout layout = {0};
    bool under_heading = false;
    for (Slice line; input_line(input, &line);) {
        if (!under_heading || !slice_starts(line, "---")) {
            under_heading = parse_heading(line, names, &layout);
        } else if (read_rows(input, &layout, &tally)) {
            under_heading = false;
        } else {
            fail_at(error, input_place(input), "the summary is cut short; let %s end by itself", tool);
            return NULL;
        }
    }
    if (!tally.calls->len) {
        fail(error, "%s holds no summary of calls; run %s -c, on a program that makes some", input->name,
             tool);
        return NULL;
    }
    return tally_table(&tally);
}

static Value *read_strace(Input *input, const Value *options, GError **error) {
    (void)options;
    return read_summaries(input, "strace", "syscall", error);
}

static Value *read_ltrace(Input *input, const Value *options, GError **error) {
    (void)options;
    return read_summaries(input, "ltrace", "function", error);
}

static const char note[] = "Tracing stops the program at every call. The counts are exact, but the times "
                           "are not those of an untraced run.";

const Reader reader_strace = {"strace", "the summary of strace -c", recognise_strace, read_strace,
                              .view = {"System calls, as strace counts them.", .rows = 10, .note = note}};
const Reader reader_ltrace = {"ltrace", "the summary of ltrace -c", recognise_ltrace, read_ltrace,
                              .view = {"Library calls, as ltrace counts them.", .rows = 10, .note = note}};
