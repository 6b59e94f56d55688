#include "base/mistakes.h"

#include <string.h>

struct Mistakes {
    GPtrArray *messages;
    GHashTable *seen;
};

Mistakes *mistakes_new(void) {
    Mistakes *mistakes = g_new(Mistakes, 1);
    mistakes->messages = g_ptr_array_new_with_free_func(g_free);
    mistakes->seen = g_hash_table_new(g_str_hash, g_str_equal);
    return mistakes;
}

void mistakes_free(Mistakes *mistakes) {
    g_hash_table_unref(mistakes->seen);
    g_ptr_array_unref(mistakes->messages);
    g_free(mistakes);
}

void mistakes_add(Mistakes *mistakes, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    GError *error = g_error_new_valist(PERFNOTE_ERROR, ERROR_PLAIN, format, arguments);
    va_end(arguments);
    mistakes_take(mistakes, place, &error);
}

void mistakes_take(Mistakes *mistakes, Place place, GError **error) {
    if (!*error)
        return;
    error_locate(error, place);
    if (!g_hash_table_contains(mistakes->seen, (*error)->message)) {
        char *message = g_strdup((*error)->message);
        g_hash_table_add(mistakes->seen, message);
        g_ptr_array_add(mistakes->messages, message);
    }
    g_clear_error(error);
}

void mistakes_add_all(Mistakes *mistakes, const Mistakes *more) {
    for (size_t i = 0; i < more->messages->len; i++)
        mistakes_add(mistakes, (Place){0}, "%s", (const char *)more->messages->pdata[i]);
}

size_t mistakes_count(const Mistakes *mistakes) {
    return mistakes->messages->len;
}

/* Messages start with file:line:column, and version order compares runs of digits as numbers. */
static int by_place(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

const GPtrArray *mistakes_messages(Mistakes *mistakes) {
    g_ptr_array_sort(mistakes->messages, by_place);
    return mistakes->messages;
}
