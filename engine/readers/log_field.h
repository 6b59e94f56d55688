/* What the fields of an access log mean, by the names that nginx and JSON loggers give them. */
#pragma once

#include "model/column.h"
#include "readers/input.h"

typedef enum {
    LOG_TIME,
    LOG_METHOD,
    LOG_PATH,
    LOG_STATUS,
    LOG_BYTES,
    LOG_REQUEST_TIME,
    LOG_UPSTREAM_TIME,
    LOG_CONNECT_TIME,
    LOG_HEADER_TIME,
    LOG_REQUEST_BYTES,
    LOG_HOST,
    LOG_UPSTREAM,
    LOG_CACHE,
    LOG_AGENT,
    LOG_CLIENT,
    LOG_USER,
    LOG_REFERRER,
    LOG_QUERY,
    LOG_KNOWN_COLUMNS,
    LOG_MOST_COLUMNS = 64,
    /* These are no columns. */
    LOG_REQUEST = LOG_MOST_COLUMNS, /* "GET /path?query HTTP/1.1" */
    LOG_IGNORED,
    LOG_FIELDS,
} LogField;

typedef struct {
    const char *name; /* interned */
    ColumnType type;
    Unit unit;
    double factor; /* to base units */
    bool is_private;
    bool is_declared; /* by the option `columns` */
    bool is_wanted;
} LogColumn;

/* The columns of one log: the known ones, then others that the options ask for. */
typedef struct {
    LogColumn columns[LOG_MOST_COLUMNS];
    size_t count;
} LogSchema;

/* By the options `columns`, `private` and `only_columns`. */
bool log_schema_init(LogSchema *schema, const Value *options, GError **error);
/* The field that a log calls NAME, or LOG_IGNORED. */
LogField log_schema_find(const LogSchema *schema, Slice name);
