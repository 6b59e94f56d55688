/* Cuts a line of an access log into its fields. */
#pragma once

#include "readers/json_line.h"
#include "readers/log_field.h"

/* A field that the line lacks has no start. The slices last until the next line is cut. */
typedef struct {
    Slice fields[LOG_FIELDS];
    JsonLine json;
    bool has_bare_time; /* this line or an earlier one has a time that only its place names */
} LogLine;

void log_line_clear(LogLine *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LogLine, log_line_clear)

typedef struct LogLayout LogLayout;

/* The layout of nginx's log_format FORMAT; or without one, the usual layout that HEAD has. SCHEMA must
 * outlive it. */
LogLayout *log_layout_new(const char *format, const char *head, const LogSchema *schema, GError **error);
void log_layout_free(LogLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogLayout, log_layout_free)

/* Whether TEXT, which a NUL follows, has the layout. Safe in several threads. */
bool log_layout_cut(const LogLayout *layout, Slice text, LogLine *line);
/* The names of the fields of LINE that no column takes, or NULL. */
char *log_layout_left_out(const LogLayout *layout, const LogLine *line);
