#include "blocks/solutions.h"

#include <string.h>

#define PLACEHOLDER "/* Your code here. */"

/* Lenient in case and spacing, since a marker that is missed gives a solution away. */
static GRegex *solution_pattern(void) {
    static GRegex *pattern;
    if (!pattern)
        pattern = g_regex_new("(?://|/\\*)[/*\\s#=-]*BEGIN[ \\t_-]+SOLUTION"
                              "(?:.*?(?://|/\\*)[/*\\s#=-]*END[ \\t_-]+SOLUTION[^\\n]*|.*)",
                              G_REGEX_CASELESS | G_REGEX_DOTALL, 0, NULL);
    return pattern;
}

bool source_has_solution(const char *source) {
    return strcasestr(source, "SOLUTION") && g_regex_match(solution_pattern(), source, 0, NULL);
}

char *source_without_solutions(const char *source) {
    if (!strcasestr(source, "SOLUTION"))
        return g_strdup(source);
    return g_regex_replace_literal(solution_pattern(), source, -1, 0, PLACEHOLDER, 0, NULL) ?: g_strdup("");
}

static gboolean blank_solution(const GMatchInfo *match, GString *result, G_GNUC_UNUSED void *data) {
    g_autofree char *solution = g_match_info_fetch(match, 0);
    g_string_append(result, PLACEHOLDER);
    for (const char *at = solution; (at = strchr(at, '\n')); at++)
        g_string_append_c(result, '\n');
    return false;
}

char *source_blank_solutions(const char *source) {
    return g_regex_replace_eval(solution_pattern(), source, -1, 0, 0, blank_solution, NULL, NULL)
               ?: g_strdup("");
}

static bool holds_solution(const Outcome *subject) {
    return !block_is_in_edition(subject->block, false) || source_has_solution(subject->block->fence->body) ||
           (subject->result && option_is_true(subject->result->details, "has_solution"));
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
