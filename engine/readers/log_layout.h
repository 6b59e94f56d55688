/* Cuts a line of an access log into its fields. */
#pragma once

#include "readers/log_field.h"

enum { LOG_HELD_BYTES = 4096 };

/* A field that the line lacks has no start. The slices lie in the line, or in HELD. */
typedef struct {
    Slice fields[LOG_FIELDS];
    GStringChunk *held;
    bool has_bare_time; /* this line or an earlier one has a time that only its place names */
} LogLine;

typedef struct LogLayout LogLayout;

/* The layout of nginx's log_format FORMAT; or without one, the usual layout that HEAD has. SCHEMA must
 * outlive it. */
LogLayout *log_layout_new(const char *format, const char *head, const LogSchema *schema, GError **error);
void log_layout_free(LogLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogLayout, log_layout_free)

/* Whether TEXT, which a NUL follows, has the layout. Safe in several threads. */
bool log_layout_cut(const LogLayout *layout, Slice text, LogLine *line);
/* The names of the fields, in its format or its first line of JSON, that no column takes; or NULL. */
const char *log_layout_left_out(const LogLayout *layout);
