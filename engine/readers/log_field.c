#include "readers/log_field.h"

#include "base/suggest.h"
#include "readers/heading.h"
#include "readers/slice.h"

/* The names without underscores, such as requestpath, are Traefik's. */
static const struct {
    const char *names[12]; /* its column's comes first */
    ColumnType type;
    Unit unit;
    bool is_private;
} known[] = {
    [LOG_TIME] = {{"time", "time_local", "time_iso8601", "msec", "timestamp", "ts", "startutc"},
                  .type = COLUMN_INSTANTS},
    [LOG_METHOD] = {{"method", "request_method", "http_method", "requestmethod"}, .type = COLUMN_TEXTS},
    [LOG_PATH] = {{"path", "request_uri", "uri", "url", "request_path", "request_url", "requestpath"},
                  .type = COLUMN_TEXTS},
    [LOG_STATUS] = {{"status", "status_code", "response_status", "response_code", "downstreamstatus"},
                    .type = COLUMN_NUMBERS},
    [LOG_BYTES] = {{"bytes", "body_bytes_sent", "bytes_sent", "size", "downstreamcontentsize"},
                   .unit = {.data = 1}},
    [LOG_REQUEST_TIME] = {{"request_time", "rt"}, .unit = {.time = 1}},
    [LOG_UPSTREAM_TIME] = {{"upstream_time", "upstream_response_time", "urt"}, .unit = {.time = 1}},
    [LOG_CONNECT_TIME] = {{"upstream_connect_time", "uct"}, .unit = {.time = 1}},
    [LOG_HEADER_TIME] = {{"upstream_header_time", "uht"}, .unit = {.time = 1}},
    [LOG_REQUEST_BYTES] = {{"request_bytes", "request_length"}, .unit = {.data = 1}},
    [LOG_HOST] = {{"host", "server_name", "http_host", "request_host", "requesthost"}, .type = COLUMN_TEXTS},
    [LOG_UPSTREAM] = {{"upstream", "upstream_addr"}, .type = COLUMN_TEXTS},
    [LOG_CACHE] = {{"cache", "upstream_cache_status"}, .type = COLUMN_TEXTS},
    [LOG_AGENT] = {{"agent", "http_user_agent", "user_agent"}, .type = COLUMN_TEXTS},
    [LOG_CLIENT] = {{"client", "remote_addr", "remote_ip", "client_ip", "ip", "request_remote_ip",
                     "clienthost"},
                    .type = COLUMN_TEXTS,
                    .is_private = true},
    [LOG_USER] = {{"user", "remote_user"}, .type = COLUMN_TEXTS, .is_private = true},
    [LOG_REFERRER] = {{"referrer", "http_referer", "referer", "http_referrer"},
                      .type = COLUMN_TEXTS,
                      .is_private = true},
    [LOG_QUERY] = {{"query", "args", "query_string"}, .type = COLUMN_TEXTS, .is_private = true},
};

static LogColumn *find_or_add(LogSchema *schema, const char *name, GError **error) {
    LogField field = log_schema_find(schema, (Slice){(char *)name, strlen(name)});
    if (field < LOG_MOST_COLUMNS)
        return &schema->columns[field];
    if (schema->count == LOG_MOST_COLUMNS) {
        fail(error, "an access log has at most %d columns", LOG_MOST_COLUMNS);
        return NULL;
    }
    schema->columns[schema->count] = (LogColumn){g_intern_string(name), COLUMN_TEXTS, .factor = 1};
    return &schema->columns[schema->count++];
}

static bool declare(LogColumn *column, const char *type, GError **error) {
    column->is_declared = true;
    if (column->type == COLUMN_INSTANTS)
        return g_str_equal(type, "instant") || fail(error, "a log's time can only be an instant");
    WrittenUnit written = {.factor = 1};
    column->type = g_str_equal(type, "text") ? COLUMN_TEXTS : COLUMN_NUMBERS;
    if (column->type == COLUMN_NUMBERS && !g_str_equal(type, "number") &&
        !written_unit_parse(type, &written, error)) {
        g_prefix_error(error, "columns gives %s a unit, or number or text: ", column->name);
        return false;
    }
    column->unit = written.unit;
    column->factor = written.factor;
    return true;
}

/* Numbers cost little, so a column of them is read for a slip of its name too, which can then be corrected.
 */
static bool is_named(const LogColumn *column, const Value *words) {
    g_auto(Suggester) slips = suggester_for(column->name);
    for (size_t i = 0; column->type == COLUMN_NUMBERS && i < words->list->length; i++)
        suggester_offer(&slips, column_text(words->list, i));
    return slips.nearest || value_lists(words, column->name);
}

bool log_schema_init(LogSchema *schema, const Value *options, GError **error) {
    *schema = (LogSchema){.count = LOG_KNOWN_COLUMNS};
    for (size_t i = 0; i < LOG_KNOWN_COLUMNS; i++)
        schema->columns[i] = (LogColumn){known[i].names[0], known[i].type, known[i].unit, .factor = 1,
                                         .is_private = known[i].is_private};
    const Value *declared = value_get(options, "columns"), *asked = value_get(options, "private");
    for (size_t i = 0; i < value_field_count(declared); i++) {
        const char *name = value_field(declared, i)->name;
        LogColumn *column = find_or_add(schema, name, error);
        if (!column || !declare(column, value_get_text(declared, name), error))
            return false;
    }
    for (size_t i = 0; asked && i < asked->list->length; i++) {
        LogColumn *column = find_or_add(schema, column_text(asked->list, i), error);
        if (!column)
            return false;
        column->is_private = false;
    }
    const Value *only = value_get(options, "only_columns");
    for (LogColumn *column = schema->columns; column < schema->columns + schema->count; column++)
        column->is_wanted =
            !column->is_private && (!only || column->type == COLUMN_INSTANTS || is_named(column, only));
    return true;
}

LogField log_schema_find(const LogSchema *schema, Slice name) {
    for (size_t i = 0; name.length && i < LOG_KNOWN_COLUMNS; i++)
        for (const char *const *alias = known[i].names; *alias; alias++)
            if (**alias == *name.start && slice_is(name, *alias))
                return (LogField)i;
    for (size_t i = LOG_KNOWN_COLUMNS; i < schema->count; i++)
        if (slice_is(name, schema->columns[i].name))
            return (LogField)i;
    return slice_is(name, "request") ? LOG_REQUEST : LOG_IGNORED;
}
