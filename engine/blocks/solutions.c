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

char **block_source_paths(const Block *block, const Plan *plan) {
    g_autoptr(Value) options = value_record();
    g_autoptr(Mistakes) known = mistakes_new();
    if (block->kind == &kind_c)
        option_store(options, kind_find_option(&kind_c, "file", NULL),
                     setting_get(block->fence->options, "file"), NULL, known);
    g_auto(GStrv) names = option_words(options, "file");
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (char **name = names; *name; name++) {
        g_autofree char *path = plan_path(plan, *name);
        g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

static bool holds_solution(const Block *subject, const Plan *plan) {
    bool found = !block_is_in_edition(subject, false) || source_has_solution(subject->fence->body);
    g_auto(GStrv) paths = block_source_paths(subject, plan);
    for (char **path = paths; *path && !found; path++) {
        g_autofree char *source = source_read(*path, NULL);
        found = source && source_has_solution(source);
    }
    return found;
}

bool block_rests_on_solution(const Block *block, const Plan *plan) {
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    for (size_t i = block->index + 1; i-- > 0;) {
        const Block *above = plan_block(plan, i);
        bool used = above == block;
        for (unsigned j = 0; !used && above->kind == &kind_c && above->name && j < users->len; j++)
            used = block_mentions(users->pdata[j], above->name);
        if (used && above->kind == &kind_c && holds_solution(above, plan))
            return true;
        if (used)
            g_ptr_array_add(users, (Block *)above);
    }
    return false;
}
