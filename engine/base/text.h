/* Bytes from programs, files and symbols, made into text that is only ever text. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Valid UTF-8 that XML accepts: a control character other than tab and newline becomes its picture (NUL is
 * U+2400), and an invalid byte U+FFFD. LENGTH is -1 for a NUL-terminated string. */
char *text_clean(const char *bytes, gssize length);

/* What a terminal would show, cleaned: escape sequences vanish, and a carriage return starts its line anew.
 */
char *text_from_terminal(const char *bytes, size_t length);

/* Appends TEXT, cleaned and escaped for HTML or XML content and for quoted attributes. */
void markup_append(GString *markup, const char *text);
void markup_append_length(GString *markup, const char *text, size_t length);
/* Likewise, but what stands between backticks is set as code. */
void markup_append_message(GString *markup, const char *message);
/* printf in which FORMAT is markup and every %s is text, as for markup_append. Takes %s, %d, %u, %zu, %%,
 * and %f or %g with a precision. */
void markup_printf(GString *markup, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A letter or underscore, then letters, digits and underscores. */
bool text_is_identifier(const char *text);
/* Whether the LENGTH bytes at WORD are one of WORDS, which have a space between them. */
bool text_has_word(const char *words, const char *word, size_t length);
/* "s", unless COUNT is 1. */
const char *text_plural(size_t count);
/* Adds an item to a LIST that has commas between its items. */
void text_list_add(GString *list, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Writes NUMBER, in at most 20 bytes, so that it ends just before END, and returns its start. It is for lists
 * so long that printf would take most of their time. */
char *text_integer_before(char *end, int64_t number);

/* Whether PATTERN matches in TEXT, which may be any bytes. ^ and $ match at every line. */
bool text_matches(const char *pattern, const char *text);
/* The first group of each match of such a PATTERN. */
GPtrArray *text_captures(const char *pattern, const char *text);
/* The first of those. NULL if there is none, or no TEXT. */
char *text_capture(const char *pattern, const char *text);
/* The first and last END_LINES lines of TEXT, with a line "..." for any between, and no space at the end. */
char *text_excerpt(const char *text, size_t end_lines);
