#include "calc/lexer.h"

#include "calc/expression.h"

#include <math.h>
#include <string.h>

/* A symbol comes before any that is its prefix. */
static const char *const symbols[] = {"<=", ">=", "==", "!=", "<", ">", "=", "+", "-", "*", "/",
                                      "^",  "(",  ")",  "[",  "]", "{", "}", ",", ":", "."};

static const struct {
    const char *typed, *advice;
} foreign[] = {{"&", "write \"and\""},
               {"|", "write \"or\""},
               {"!", "write \"not\""},
               {"**", "write ^ for a power"},
               {"%", "it can only follow a number, as in 85%"},
               {"$", "a name needs no sign, and a parameter is params.NAME"}};

bool expression_is_keyword(const char *name) {
    return g_strv_contains((const char *const[]){"and", "or", "not", "true", "false", "inf", NULL}, name);
}

bool token_is(const Token *token, const char *spelling) {
    return token->length == strlen(spelling) && memcmp(token->start, spelling, token->length) == 0;
}

static const char *skip_spaces(const char *at) {
    while (g_unichar_isspace(g_utf8_get_char(at)))
        at = g_utf8_next_char(at);
    return at;
}

static const char *skip_spaces_and_comments(const char *at) {
    for (at = skip_spaces(at); *at == '#';)
        at = skip_spaces(strchrnul(at, '\n'));
    return at;
}

static bool starts_word(const char *at) {
    return *at == '_' || g_unichar_isalpha(g_utf8_get_char(at));
}

static const char *skip_word(const char *at) {
    while (starts_word(at) || g_ascii_isdigit(*at))
        at = g_utf8_next_char(at);
    return at;
}

static const char *copy_digits(const char *at, GString *digits) {
    for (; g_ascii_isdigit(*at) || (*at == '_' && g_ascii_isdigit(at[1])); at++)
        if (*at != '_')
            g_string_append_c(digits, *at);
    return at;
}

/* Past the "/s" of "200/s". In "200/n" and "200/min(a, b)" the slash divides. */
static const char *skip_denominator(const char *at) {
    if (*at != '/' || !starts_word(at + 1))
        return at;
    const char *end = skip_word(at + 1);
    g_autofree char *spelling = g_strndup(at, end - at);
    Unit unit;
    double factor;
    return strspn(end, "(.[") == 0 && unit_parse(spelling, &unit, &factor, NULL) ? end : at;
}

/* The unit, if any, after a number that ends at *END, which moves past it. */
static bool read_unit(const Token *token, const char **end, Unit *unit, double *factor, GError **error) {
    const char *start = skip_spaces(*end);
    const char *stop = *start == '%' ? start + 1 : starts_word(start) ? skip_word(start) : start;
    g_autofree char *word = g_strndup(start, stop - start);
    if (!*word || expression_is_keyword(word))
        start = stop = *end;
    *end = skip_denominator(stop);
    g_autofree char *spelling = g_strndup(start, *end - start);
    return unit_parse(spelling, unit, factor, error) ||
           error_locate(error, place_advance(token->place, token->start, start - token->start));
}

/* Each reader returns the end of its token, or NULL. */
static const char *read_number(Token *token, GError **error) {
    g_autoptr(GString) digits = g_string_new(NULL);
    const char *at = copy_digits(token->start, digits);
    if (*at == '.' && g_ascii_isdigit(at[1]))
        at = copy_digits(at + 1, g_string_append_c(digits, '.'));
    if (*at == 'e' || *at == 'E') {
        size_t prefix = at[1] == '+' || at[1] == '-' ? 2 : 1;
        if (g_ascii_isdigit(at[prefix]))
            at = copy_digits(at + prefix, g_string_append_len(digits, at, prefix));
    }
    Unit unit;
    double factor;
    if (!read_unit(token, &at, &unit, &factor, error))
        return NULL;
    double number = g_ascii_strtod(digits->str, NULL) * factor;
    if (isinf(number)) {
        fail(error, "this number is too large; write inf for infinity");
        return NULL;
    }
    token->literal = value_number(number, unit);
    return at;
}

/* A backslash escapes only the quote and itself, so that patterns need no doubling. */
static const char *read_text(Token *token, GError **error) {
    char quote = *token->start;
    g_autoptr(GString) text = g_string_new(NULL);
    const char *at = token->start + 1;
    for (; *at != quote; at++) {
        if (!*at || *at == '\n') {
            fail(error, "this text has no closing %c", quote);
            return NULL;
        }
        if (*at == '\\' && (at[1] == quote || at[1] == '\\'))
            at++;
        g_string_append_c(text, *at);
    }
    token->literal = value_text(text->str);
    return at + 1;
}

static const char *read_word(Token *token) {
    token->length = skip_word(token->start) - token->start;
    g_autofree char *word = g_strndup(token->start, token->length);
    if (token_is(token, "inf"))
        token->literal = value_number(INFINITY, UNIT_NONE);
    else if (token_is(token, "true") || token_is(token, "false"))
        token->literal = value_truth(token_is(token, "true") ? VERDICT_HOLDS : VERDICT_FAILS, NULL);
    else
        token->kind = expression_is_keyword(word) ? TOKEN_SYMBOL : TOKEN_NAME;
    return token->start + token->length;
}

static const char *read_symbol(Token *token, GError **error) {
    const char *at = token->start;
    token->kind = TOKEN_SYMBOL;
    for (size_t i = 0; i < G_N_ELEMENTS(symbols) && strncmp(at, "**", 2) != 0; i++)
        if (strncmp(at, symbols[i], strlen(symbols[i])) == 0)
            return at + strlen(symbols[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(foreign); i++)
        if (g_str_has_prefix(at, foreign[i].typed))
            fail(error, "\"%s\" has no meaning here; %s", foreign[i].typed, foreign[i].advice);
    if (g_unichar_isgraph(g_utf8_get_char(at)))
        fail(error, "\"%.*s\" has no meaning in an expression", (int)(g_utf8_next_char(at) - at), at);
    fail(error, "the invisible character U+%04X has no meaning in an expression", g_utf8_get_char(at));
    return NULL;
}

static const char *read_token(Token *token, GError **error) {
    const char *at = token->start;
    if (!*at) {
        token->kind = TOKEN_END;
        return at;
    }
    if (g_ascii_isdigit(at[*at == '.']))
        return read_number(token, error);
    if (*at == '"' || *at == '\'')
        return read_text(token, error);
    return starts_word(at) ? read_word(token) : read_symbol(token, error);
}

static void token_clear(void *token) {
    value_unref(((Token *)token)->literal);
}

GArray *lexer_read(const char *text, Place place, GError **error) {
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    g_array_set_clear_func(tokens, token_clear);
    Token token = {TOKEN_LITERAL, text, .place = place};
    while (token.kind != TOKEN_END) {
        const char *start = skip_spaces_and_comments(token.start + token.length);
        token = (Token){TOKEN_LITERAL, start,
                        .place = place_advance(token.place, token.start, start - token.start)};
        const char *end = read_token(&token, error);
        if (!end) {
            error_locate(error, token.place);
            return NULL;
        }
        token.length = end - start;
        g_array_append_val(tokens, token);
    }
    return g_steal_pointer(&tokens);
}
