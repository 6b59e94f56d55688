/* One scanner, and a row for each language. It knows comments, strings, numbers and words, and no grammar. */
#include "draw/highlight.h"

#include "base/text.h"

#include <string.h>

typedef struct {
    const char *names; /* like the keywords and the types, with spaces between them */
    const char *line_comment;
    const char *quotes;
    const char *keywords;
    const char *types; /* or NULL */
    bool block_comments, directives, variables, diff, assembly;
} Language;

static const Language languages[] = {
    {"c h cpp c++ java js javascript", "//", "\"'",
     .keywords = "break case catch class const continue default do else enum extern for function goto if "
                 "import inline let namespace new private public register restrict return sizeof static "
                 "struct switch template throw try typedef union using volatile while NULL true false "
                 "_Alignas _Atomic _Thread_local __attribute__",
     .types = "auto bool char double float int long short signed unsigned void FILE", .block_comments = true,
     .directives = true},
    {"sh bash shell console", "#", "\"'",
     .keywords = "case cd do done echo elif else esac exit export fi for function if in local printf return "
                 "set sudo then until while",
     .variables = true},
    {"gnuplot", "#", "\"'", .keywords = "do for if notitle plot replot set splot title unset using with",
     .variables = true},
    {"calc", "#", "\"'", .keywords = "and or not true false inf"},
    {"python py", "#", "\"'",
     .keywords = "and as class def elif else for from if import in lambda not or return while with",
     .types = "False None True"},
    {"yaml yml json nginx make makefile", "#", "\"", .keywords = "true false null", .variables = true},
    {"asm", "#", "\"", .keywords = "call ret b bl blr br cbz cbnz tbz tbnz", .assembly = true},
    {"diff patch", .diff = true},
};

static size_t word_length(const char *at) {
    size_t length = 0;
    while (g_ascii_isalnum(at[length]) || at[length] == '_')
        length++;
    return length;
}

static size_t string_length(const char *at) {
    size_t length = 1;
    while (at[length] && at[length] != *at && at[length] != '\n')
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (at[length] == *at);
}

typedef struct {
    const char *style; /* NULL for plain text */
    size_t length;
} Token;

static Token word_token(const Language *language, const char *at, size_t length) {
    if (g_ascii_isdigit(*at)) {
        /* An address or a version has several points. */
        while (at[length] == '.')
            length += 1 + word_length(at + length + 1);
        return (Token){"number", length};
    }
    if (text_has_word(language->keywords, at, length))
        return (Token){"keyword", length};
    if (text_has_word(language->types ?: "", at, length) ||
        (language->directives && length > 2 && !strncmp(at + length - 2, "_t", 2)))
        return (Token){"type", length};
    return (Token){at[length] == '(' ? "function" : NULL, length};
}

/* Marks what changes the flow of control, since that gives a listing its shape. On x86 a jump starts with j.
 */
static Token assembly_token(const Language *language, const char *at, char before) {
    size_t length = word_length(at + 1) + 1;
    if (*at == '%')
        return (Token){"type", length};
    if (*at == '.' && at[1] == 'L')
        return (Token){"function", length};
    if (*at == '$' || g_ascii_isdigit(*at))
        return (Token){"number", length};
    if (!word_length(at))
        return (Token){NULL, 1};
    bool jumps = *at == 'j' && length <= 4 && g_ascii_isspace(before) && at[length] == ' ';
    return (Token){jumps || text_has_word(language->keywords, at, length) ? "keyword" : NULL, length};
}

/* BEFORE is the character before AT; a newline at the start. */
static Token next_token(const Language *language, const char *at, char before) {
    if (language->diff)
        return (Token){*at == '+'   ? "added"
                       : *at == '-' ? "removed"
                       : *at == '@' ? "comment"
                                    : NULL,
                       MAX(1, strcspn(at, "\n"))};
    if (language->assembly && !(at[0] == '#' && at[1] == ' '))
        return assembly_token(language, at, before);
    if (g_str_has_prefix(at, language->line_comment) && (*at != '#' || g_ascii_isspace(before)))
        return (Token){"comment", strcspn(at, "\n")};
    if (language->block_comments && at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return (Token){"comment", end ? (size_t)(end + 2 - at) : strlen(at)};
    }
    if (language->directives && *at == '#' && g_ascii_isspace(before))
        return (Token){"keyword", 1 + word_length(at + 1)};
    if (language->variables && *at == '$' && word_length(at + 1))
        return (Token){"type", 1 + word_length(at + 1)};
    if (strchr(language->quotes, *at) && before != '\\')
        return (Token){"string", string_length(at)};
    size_t length = word_length(at);
    if (length && language->variables && strchr("-./", before))
        return (Token){NULL, length};
    return length ? word_token(language, at, length) : (Token){NULL, 1};
}

void highlight_append(GString *html, const char *code, const char *language_name) {
    const Language *language = NULL;
    for (size_t i = 0; language_name && i < G_N_ELEMENTS(languages); i++)
        if (text_has_word(languages[i].names, language_name, strlen(language_name)))
            language = &languages[i];
    const char *plain = code;
    for (const char *at = code; language && *at;) {
        Token token = next_token(language, at, at == code ? '\n' : at[-1]);
        if (token.style) {
            markup_append_length(html, plain, at - plain);
            markup_printf(html, "<span class=\"%s\">", token.style);
            markup_append_length(html, at, token.length);
            g_string_append(html, "</span>");
            plain = at + token.length;
        }
        at += token.length;
    }
    markup_append(html, plain);
}
