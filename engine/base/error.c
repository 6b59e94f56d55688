#include "base/error.h"

#include <errno.h>

GQuark perfnote_error_quark(void) {
    return g_quark_from_static_string("perfnote-error");
}

Place place_advance(Place start, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        bool continues_character = (text[i] & 0xC0) == 0x80;
        if (text[i] == '\n') {
            start.line++;
            start.column = 1;
        } else if (!continues_character) {
            start.column++;
        }
    }
    return start;
}

static bool set_first(GError **error, const char *format, va_list arguments) {
    if (!error || *error)
        return false;
    *error = g_error_new_valist(PERFNOTE_ERROR, ERROR_PLAIN, format, arguments);
    return true;
}

bool fail(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_first(error, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_at(GError **error, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (set_first(error, format, arguments))
        error_locate(error, place);
    va_end(arguments);
    return false;
}

bool fail_errno(GError **error, const char *format, ...) {
    const char *cause = g_strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, "%s: %s", what, cause);
}

bool error_locate(GError **error, Place place) {
    if (!error || !*error || !place.file || g_error_matches(*error, PERFNOTE_ERROR, ERROR_LOCATED))
        return false;
    if (place.line)
        g_prefix_error(error, "%s:%d:%d: ", place.file, place.line, MAX(place.column, 1));
    else
        g_prefix_error(error, "%s: ", place.file);
    (*error)->domain = PERFNOTE_ERROR;
    (*error)->code = ERROR_LOCATED;
    return false;
}
