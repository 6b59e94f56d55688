#include "blocks/solutions_stub.h"

#include "base/text.h"

#include <string.h>

/* How far back the head of a function is looked for, which keeps many solutions in one file linear. */
enum { LOOK_BACK_BYTES = 16 << 10 };

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

const char *stub_comment(const char *solution) {
    return *solution == '#' ? "# Your code here." : "/* Your code here. */";
}

/* A compound literal is a zero of any type, but a plain 0 reads better where it will do. */
static char *return_statement(const char *before) {
    g_autoptr(GPtrArray) types = text_captures(
        "^(?:(?:static|inline|extern) +|__attribute__ *\\(\\(.*?\\)\\) +)*(\\w[\\w *]*[ *\\n])\\w+ *\\(",
        before);
    if (!types->len)
        return NULL;
    const char *type = g_strchomp(types->pdata[types->len - 1]);
    if (g_str_equal(type, "void"))
        return NULL;
    return matches("\\*|\\b(bool|char|short|int|long|unsigned|float|double|s?size_t|u?int\\d+_t)$", type)
               ? g_strdup("return 0;")
               : g_strdup_printf("return (%s){0};", type);
}

/* A shell allows no empty list of commands, and a C function must not end without its value. */
static char *default_stub(const char *before, const char *solution, const char *rest) {
    if (*solution == '#')
        return matches("(\\b(then|else|do)|[{(])\\s*$", before) ? g_strdup(":") : NULL;
    const char *next = rest + strspn(rest, " \t\r\n");
    bool ends_function = *next == '}' && next > rest && next[-1] == '\n';
    return ends_function && matches("\\breturn\\b", solution) ? return_statement(before) : NULL;
}

void stub_append(GString *code, const char *solution, const char *rest) {
    g_autofree char *before = g_strdup(code->str + code->len - MIN(code->len, LOOK_BACK_BYTES));
    const char *line = strrchr(before, '\n') ? strrchr(before, '\n') + 1 : before;
    g_autoptr(GPtrArray) stubs =
        text_captures("(?://|/\\*|#)[ \\t]*STUB: ?(.*?)[ \\t]*(?:\\*/|\\r?$)", solution);
    char *fallback = stubs->len ? NULL : default_stub(before, solution, rest);
    if (fallback)
        g_ptr_array_add(stubs, fallback);
    g_string_append(code, stub_comment(solution));
    for (guint i = 0; i < stubs->len; i++)
        g_string_append_printf(code, "\n%.*s%s", (int)strspn(line, " \t>"), line, (char *)stubs->pdata[i]);
}
