/* The summaries that valgrind's memcheck prints as a program ends: lines of `==PID== words: numbers`. */
#include "readers/figure.h"
#include "readers/reader.h"

enum { MOST_NUMBERS = 3 };

/* A name that ends in _blocks, or is one of these, is a count. The others are bytes. */
static const char *const counts[] = {"allocations", "frees", "errors", "error_contexts", NULL};

static const struct {
    const char *words, *names[MOST_NUMBERS];
    bool is_leak;
} figures[] = {
    {"in use at exit: ", {"in_use", "in_use_blocks"}, false},
    {"total heap usage: ", {"allocations", "frees", "allocated"}, false},
    {"definitely lost: ", {"definitely_lost", "definitely_lost_blocks"}, true},
    {"indirectly lost: ", {"indirectly_lost", "indirectly_lost_blocks"}, true},
    {"possibly lost: ", {"possibly_lost", "possibly_lost_blocks"}, true},
    {"still reachable: ", {"still_reachable", "still_reachable_blocks"}, true},
    {"suppressed: ", {"suppressed", "suppressed_blocks"}, true},
    {"ERROR SUMMARY: ", {"errors", "error_contexts"}, false},
};

typedef struct {
    double numbers[G_N_ELEMENTS(figures)][MOST_NUMBERS];
    bool found[G_N_ELEMENTS(figures)];
    unsigned heap_summaries;
    bool all_freed;
} Summary;

static bool recognise(const char *head) {
    return strstr(head, "== Memcheck, a memory error detector") || strstr(head, "== HEAP SUMMARY:");
}

static void read_message(Summary *summary, const char *message) {
    summary->heap_summaries += g_str_has_prefix(message, "HEAP SUMMARY:");
    summary->all_freed |= g_str_has_prefix(message, "All heap blocks were freed");
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        if (!g_str_has_prefix(message, figures[i].words))
            continue;
        summary->found[i] = true;
        for (size_t n = 0; n < MOST_NUMBERS; n++)
            summary->numbers[i][n] = valgrind_take_count(&message);
        return;
    }
}

static Value *figure_value(const Summary *summary, size_t i, size_t n) {
    const char *name = figures[i].names[n];
    Unit unit = g_str_has_suffix(name, "_blocks") || g_strv_contains(counts, name) ? UNIT_NONE : UNIT_BYTES;
    if (summary->found[i])
        return value_number(summary->numbers[i][n], unit);
    if (figures[i].is_leak && summary->all_freed)
        return value_number(0, unit);
    return value_unavailable_in(unit, CAUSE_UNMEASURED,
                                "memcheck did not print it; keep all its output, and omit --leak-check=no");
}

static Value *read_summary(Input *input, const Value *options, GError **error) {
    (void)options;
    Summary summary = {0};
    for (Slice line; input_line(input, &line);) {
        read_message(&summary, valgrind_message(line.start) ?: "");
        if (summary.heap_summaries > 1) {
            fail_at(error, input_place(input),
                    "the summary of a second process; give each its own file with --log-file=memcheck.%%p");
            return NULL;
        }
    }
    if (!summary.heap_summaries) {
        fail(error, "%s holds no summary of memcheck; let the program end, and omit --quiet", input->name);
        return NULL;
    }
    Value *record = value_record();
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        for (size_t n = 0; n < MOST_NUMBERS && figures[i].names[n]; n++)
            value_set(record, figures[i].names[n], figure_value(&summary, i, n));
    return record;
}

static const char *const shown[] = {
    "allocations",     "frees",         "allocated",       "in_use", "definitely_lost",
    "indirectly_lost", "possibly_lost", "still_reachable", "errors", NULL};

const Reader reader_memcheck = {"memcheck", "the summary of valgrind's memcheck", recognise, read_summary,
                                .view = {"The heap as the program ended, as memcheck reports it.", shown}};
