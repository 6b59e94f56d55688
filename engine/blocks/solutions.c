#include "blocks/solutions.h"

#include <string.h>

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
    return g_regex_replace_literal(solution_pattern(), source, -1, 0, "/* Your code here. */", 0, NULL)
               ?: g_strdup("");
}
