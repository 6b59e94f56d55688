#include "os/command_line.h"

#include "os/process.h"

#include <string.h>

#define SYNTAX "|&;<>()`\\*?[]{}~!#\n"

/* Bash gives these a value of its own, whatever it inherits. */
static bool is_set_by_bash(const char *name) {
    static const char *const names[] = {"_",      "PWD",  "OLDPWD", "SHLVL",  "IFS",     "RANDOM", "SECONDS",
                                        "LINENO", "PPID", "OPTIND", "OPTERR", "SRANDOM", NULL};
    return g_strv_contains(names, name) || g_str_has_prefix(name, "BASH") || g_str_has_prefix(name, "EPOCH");
}

/* The value of the variable whose $ is at *AT, which moves to its last character. NULL if it takes bash. */
static const char *read_variable(const char **at, const char *const *environment) {
    bool braced = (*at)[1] == '{';
    const char *start = *at + 1 + braced;
    size_t length = strspn(start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    g_autofree char *name = g_strndup(start, length);
    if (!length || g_ascii_isdigit(*name) || (braced && start[length] != '}') || is_set_by_bash(name))
        return NULL;
    *at = start + length - !braced;
    return g_environ_getenv((char **)environment, name);
}

/* LINE with its variables put in, and still quoted. NULL if it takes bash, as does any value that would need
 * quoting or be matched against files. */
static char *expand(const char *line, const char *const *environment) {
    g_autoptr(GString) expanded = g_string_new(NULL);
    char quote = 0;
    for (const char *at = line; *at; at++) {
        if (*at == '$' && quote != '\'') {
            const char *value = read_variable(&at, environment);
            if (!value || strpbrk(value, SYNTAX "$'\""))
                return NULL;
            g_string_append(expanded, value);
            continue;
        }
        if (quote != '\'' && strchr(quote ? "`\\" : SYNTAX, *at))
            return NULL;
        if (*at == quote || (!quote && strchr("'\"", *at)))
            quote = (char)(quote ? 0 : *at);
        g_string_append_c(expanded, *at);
    }
    return g_string_free(g_steal_pointer(&expanded), FALSE);
}

/* A program may share its name with a keyword, or with a function that the notebook exported. */
static bool is_program(const char *name, const char *const *environment, const char *folder) {
    g_autofree char *function = g_strdup_printf("BASH_FUNC_%s%%%%", name);
    if (strchr(name, '=') || g_str_equal(name, "time") || g_environ_getenv((char **)environment, function))
        return false;
    g_autofree char *program = program_find(name, environment, folder);
    return program != NULL;
}

char **command_line_argv(const char *line, const char *const *environment, const char *folder) {
    g_autofree char *expanded = expand(line, environment);
    g_auto(GStrv) words = NULL;
    if (expanded && g_shell_parse_argv(expanded, NULL, &words, NULL) &&
        is_program(words[0], environment, folder))
        return g_steal_pointer(&words);
    return g_strdupv((char *[]){"bash", "-c", (char *)line, NULL});
}
