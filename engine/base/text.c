#include "base/text.h"

#include <string.h>

enum { ESCAPE = 0x1B, DELETE = 0x7F, CONTROL_PICTURES = 0x2400, REPLACEMENT = 0xFFFD };

/* Appends the character at BYTES in a form that is fit to show, and returns how many bytes it took. */
static size_t append_character(GString *text, const char *bytes, size_t length) {
    guchar first = *bytes;
    if (first < 0x80) {
        if ((first >= ' ' && first != DELETE) || first == '\t' || first == '\n')
            g_string_append_c(text, first);
        else
            g_string_append_unichar(text, CONTROL_PICTURES + (first == DELETE ? 0x21 : first));
        return 1;
    }
    gunichar character = g_utf8_get_char_validated(bytes, length);
    bool valid = character < 0x110000;
    bool showable = valid && character >= 0xA0 && character != 0xFFFE && character != 0xFFFF;
    g_string_append_unichar(text, showable ? character : REPLACEMENT);
    return valid ? g_utf8_skip[first] : 1;
}

char *text_clean(const char *bytes, gssize length) {
    size_t size = length < 0 ? strlen(bytes) : (size_t)length;
    size_t at = 0;
    while (at < size && bytes[at] >= ' ' && bytes[at] <= '~')
        at++;
    /* A GString takes 128 bytes at least, and a table may hold a million short words. */
    if (at == size)
        return g_strndup(size ? bytes : "", size);
    GString *text = g_string_new_len(bytes, (gssize)at);
    while (at < size)
        at += append_character(text, bytes + at, size - at);
    return g_string_free(text, FALSE);
}

/* The length of the ECMA-48 escape sequence at BYTES. One that is never finished ends with its line. */
static size_t escape_length(const char *bytes, size_t length) {
    size_t at = 1;
    if (at < length && bytes[at] == ']') {
        while (at < length && bytes[at] != '\a' && bytes[at] != '\n' && bytes[at] != ESCAPE)
            at++;
        return at + (at < length && bytes[at] == '\a');
    }
    bool has_parameters = at < length && bytes[at] == '[';
    at += has_parameters;
    while (at < length && bytes[at] >= ' ' && bytes[at] <= (has_parameters ? '?' : '/'))
        at++;
    return at + (at < length && bytes[at] >= '0' && bytes[at] <= '~');
}

char *text_from_terminal(const char *bytes, size_t length) {
    GString *text = g_string_sized_new(length);
    size_t line_start = 0;
    bool returned = false;
    for (size_t at = 0; at < length;) {
        if (bytes[at] == ESCAPE) {
            at += escape_length(bytes + at, length - at);
        } else if (bytes[at] == '\r') {
            returned = true;
            at++;
        } else if (bytes[at] == '\b' && text->len > line_start) {
            g_string_truncate(text, g_utf8_prev_char(text->str + text->len) - text->str);
            at++;
        } else {
            if (bytes[at] == '\n')
                line_start = text->len + 1;
            else if (returned)
                g_string_truncate(text, line_start);
            returned = false;
            at += append_character(text, bytes + at, length - at);
        }
    }
    return g_string_free(text, FALSE);
}

void markup_append_length(GString *markup, const char *text, size_t length) {
    static const char *const entities[0x80] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};
    for (size_t at = 0; at < length;) {
        size_t start = at;
        while (at < length && (guchar)text[at] >= ' ' && (guchar)text[at] < DELETE &&
               !entities[(guchar)text[at]])
            at++;
        g_string_append_len(markup, text + start, at - start);
        if (at == length)
            break;
        if ((guchar)text[at] < DELETE && entities[(guchar)text[at]])
            g_string_append(markup, entities[(guchar)text[at++]]);
        else
            at += append_character(markup, text + at, length - at);
    }
}

void markup_append(GString *markup, const char *text) {
    markup_append_length(markup, text, strlen(text));
}

void markup_append_message(GString *markup, const char *message) {
    for (const char *open, *close; (open = strchr(message, '`')) && (close = strchr(open + 1, '`'));) {
        markup_append_length(markup, message, open - message);
        markup_append_length(g_string_append(markup, "<code>"), open + 1, close - open - 1);
        g_string_append(markup, "</code>");
        message = close + 1;
    }
    markup_append(markup, message);
}

/* Appends the one conversion that starts at SPECIFIER, and returns what follows it. */
static const char *append_conversion(GString *markup, const char *specifier, va_list *arguments) {
    size_t length = 2 + strspn(specifier + 1, "+.0123456789z");
    char conversion = specifier[length - 1];
    char format[16];
    char number[G_ASCII_DTOSTR_BUF_SIZE + 320] = "%";
    g_strlcpy(format, specifier, MIN(length + 1, sizeof format));
    if (conversion == 's') {
        markup_append(markup, va_arg(*arguments, const char *));
        return specifier + length;
    }
    if (conversion == 'f' || conversion == 'g') {
        double real = va_arg(*arguments, double);
        g_snprintf(number, sizeof number, format, real);
    } else if (specifier[length - 2] == 'z') {
        size_t size = va_arg(*arguments, size_t);
        g_snprintf(number, sizeof number, format, size);
    } else if (conversion != '%') {
        g_assert(conversion == 'd' || conversion == 'u');
        g_snprintf(number, sizeof number, format, va_arg(*arguments, int));
    }
    g_string_append(markup, number);
    return specifier + length;
}

void markup_printf(GString *markup, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    while (*format) {
        const char *specifier = strchrnul(format, '%');
        g_string_append_len(markup, format, specifier - format);
        format = *specifier ? append_conversion(markup, specifier, &arguments) : specifier;
    }
    va_end(arguments);
}

bool text_is_identifier(const char *text) {
    return *text && !g_ascii_isdigit(*text) &&
           !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")];
}

bool text_has_word(const char *words, const char *word, size_t length) {
    for (const char *end; *words; words = end + (*end != '\0')) {
        end = strchrnul(words, ' ');
        if ((size_t)(end - words) == length && memcmp(words, word, length) == 0)
            return true;
    }
    return false;
}

const char *text_plural(size_t count) {
    return count == 1 ? "" : "s";
}

void text_list_add(GString *list, const char *format, ...) {
    if (list->len)
        g_string_append(list, ", ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(list, format, arguments);
    va_end(arguments);
}

char *text_integer_before(char *end, int64_t number) {
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--end = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--end = '-';
    return end;
}

/* By default the byte 0x85 ends a line too, and it is a part of many characters of UTF-8. */
#define LINES_OF_BYTES (G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_ANYCRLF)

bool text_matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, LINES_OF_BYTES | G_REGEX_OPTIMIZE, 0);
}

GPtrArray *text_captures(const char *pattern, const char *text) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) regex = g_regex_new(pattern, LINES_OF_BYTES, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
    return found;
}

char *text_capture(const char *pattern, const char *text) {
    g_autoptr(GPtrArray) found = text_captures(pattern, text ?: "");
    return found->len ? g_strdup(found->pdata[0]) : NULL;
}

char *text_excerpt(const char *text, size_t end_lines) {
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
    g_auto(GStrv) lines = g_strsplit(trimmed, "\n", -1);
    size_t count = g_strv_length(lines);
    GString *excerpt = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        if (i == end_lines && count > 2 * end_lines) {
            g_string_append(excerpt, "\n...");
            i = count - end_lines;
        }
        g_string_append_printf(excerpt, "%s%s", i ? "\n" : "", lines[i]);
    }
    return g_string_free(excerpt, FALSE);
}
