#include "blocks/solutions.h"

#include "blocks/solutions_stub.h"

#include <string.h>

typedef struct {
    const char *start, *end; /* of the comment, without its line's end */
    bool begins;
} Marker;

/* Lenient in case and spacing, since a marker that is missed gives a solution away. */
static GArray *find_markers(const char *source) {
    static GRegex *pattern;
    if (!pattern)
        pattern = g_regex_new("(?://|/\\*|#)[/*\\s#=-]{0,200}+(BEGIN|END)[ \\t_-]+SOLUTION"
                              "(?:[^\\n]*?\\*/|\\s*\\*/|[^\\r\\n]*)",
                              G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    GArray *markers = g_array_new(false, false, sizeof(Marker));
    g_autoptr(GMatchInfo) match = NULL;
    if (!strcasestr(source, "SOLUTION"))
        return markers;
    for (g_regex_match(pattern, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0, end = 0, word = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_match_info_fetch_pos(match, 1, &word, NULL);
        g_array_append_vals(markers,
                            &(Marker){source + start, source + end, g_ascii_toupper(source[word]) == 'B'}, 1);
    }
    return markers;
}

static const Marker *marker_at(const GArray *markers, size_t index) {
    return index < markers->len ? &g_array_index(markers, Marker, index) : NULL;
}

bool source_has_solution(const char *source) {
    g_autoptr(GArray) markers = find_markers(source);
    for (size_t i = 0; i < markers->len; i++)
        if (marker_at(markers, i)->begins)
            return true;
    return false;
}

void source_check_markers(const char *source, Place start, Mistakes *mistakes) {
    g_autoptr(GArray) markers = find_markers(source);
    for (size_t i = 0; i < markers->len; i++) {
        const Marker *marker = marker_at(markers, i), *next = marker_at(markers, i + 1);
        start = place_advance(start, source, marker->start - source);
        source = marker->start;
        if (!marker->begins)
            mistakes_add(mistakes, start,
                         "no solution has begun here; put a comment BEGIN SOLUTION above it");
        else if (!next || next->begins)
            mistakes_add(mistakes, start, "this solution never ends; put a comment END SOLUTION below it");
        else
            i++;
    }
}

/* TEXT is the code so far, and REST is what follows SOLUTION. */
typedef void (*Replacer)(GString *text, const char *solution, const char *rest);

static char *replace_solutions(const char *source, Replacer replace) {
    g_autoptr(GArray) markers = find_markers(source);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < markers->len; i++) {
        const Marker *first = marker_at(markers, i), *last = first;
        if (!first->begins)
            continue;
        while (last && last->begins)
            last = marker_at(markers, ++i);
        g_string_append_len(text, source, first->start - source);
        source = last ? last->end : strchr(source, '\0');
        g_autofree char *solution = g_strndup(first->start, source - first->start);
        replace(text, solution, source);
    }
    return g_string_free(g_string_append(text, source), false);
}

char *source_without_solutions(const char *source) {
    return replace_solutions(source, stub_append);
}

static void append_blank(GString *text, const char *solution, G_GNUC_UNUSED const char *rest) {
    g_string_append(text, stub_comment(solution));
    for (const char *at = solution; (at = strchr(at, '\n')); at++)
        g_string_append_c(text, '\n');
}

char *source_blank_solutions(const char *source) {
    return replace_solutions(source, append_blank);
}

static void append_gap(GString *text, G_GNUC_UNUSED const char *solution, G_GNUC_UNUSED const char *rest) {
    g_string_append_c(text, SOLUTION_GAP);
}

char *source_with_gaps(const char *source) {
    return replace_solutions(source, append_gap);
}

static bool holds_solution(const Outcome *subject) {
    return !block_is_in_edition(subject->block, false) || source_has_solution(subject->block->fence->body) ||
           (subject->result && value_get_flag(subject->result->details, "has_solution"));
}

bool outcome_rests_on_solution(const Outcome *outcome, const Evaluation *evaluation) {
    if (outcome->block->kind == &kind_c && holds_solution(outcome))
        return true;
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    g_ptr_array_add(users, (Block *)outcome->block);
    for (size_t i = outcome->block->index; i-- > 0;) {
        const Block *above = plan_block(evaluation->plan, i);
        bool used = false;
        for (unsigned j = 0; !used && above->kind == &kind_c && above->name && j < users->len; j++)
            used = block_mentions(users->pdata[j], above->name);
        if (used && holds_solution(evaluation_outcome(evaluation, above)))
            return true;
        if (used)
            g_ptr_array_add(users, (Block *)above);
    }
    return false;
}
