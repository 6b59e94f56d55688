/* Failures, and the places in a user's files that they point at. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Lines and columns count from 1, columns in characters; 0 is unknown. FILE is interned and never freed. */
typedef struct {
    const char *file;
    int line;
    int column;
} Place;

/* The place reached after reading LENGTH bytes of TEXT from START. */
Place place_advance(Place start, const char *text, size_t length);

#define PERFNOTE_ERROR (perfnote_error_quark())
GQuark perfnote_error_quark(void);

typedef enum {
    ERROR_PLAIN,
    ERROR_LOCATED, /* the message starts with file:line:column */
} ErrorCode;

/* Each sets ERROR, unless it is set already, and returns false so that a caller can `return fail(...)`. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool fail_at(GError **error, Place place, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Adds ": " and the description of errno. */
bool fail_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Gives PLACE to an error that has none yet. Returns false. */
bool error_locate(GError **error, Place place);
