#include "readers/log_privacy.h"

#include "base/text.h"

enum { LONGEST_QUOTE_BYTES = 1000 };

/* Nothing says where an address stands in a line that makes no sense, so every word goes unless it is known
 * to be harmless. */
void log_reject(Input *input, Slice line) {
    if (input->unreadable) {
        input_reject(input, line);
        return;
    }
    g_autoptr(GRegex) word =
        g_regex_new("(?:\\[\\d\\d/\\w{3}/\\d{4}[\\d: +-]*\\]|\"(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) "
                    "|HTTP/[\\d.]{1,3}\""
                    "(?: \\d{3}\\b)?|\"[a-z_]+\":|-(?=[ \"]))(*SKIP)(*FAIL)|[^\\s\"{},\\[\\]]+",
                    G_REGEX_RAW, 0, NULL);
    g_autofree char *shape =
        g_regex_replace_literal(word, line.start, MIN(line.length, LONGEST_QUOTE_BYTES), 0, "…", 0, NULL);
    input_reject(input, (Slice){shape, shape ? strlen(shape) : 0});
}

static bool has_time(const Table *table) {
    for (size_t i = 0; i < table_width(table); i++)
        if (table_column(table, i)->type == COLUMN_INSTANTS ||
            g_regex_match_simple("^(ts|timestamp|msec|time_local)$", table_name(table, i), 0, 0))
            return true;
    return false;
}

/* A number called user is a processor's time. */
static bool is_private(const char *name, const Column *column) {
    return g_regex_match_simple("(^|_)user_?id$", name, 0, 0) ||
           (column->type == COLUMN_TEXTS &&
            g_regex_match_simple(
                "(^|_)(client\\w*|remote\\w*|ip|addr|address|forwarded|user(?!_agent)|username|email|"
                "referr?er|query\\w*|args|cookies?|authorization)(_|$)",
                name, 0, 0));
}

static Column *without_queries(const Column *texts) {
    g_autoptr(GRegex) query = g_regex_new("(/[^\\s?]*)\\?\\S+", G_REGEX_RAW, 0, NULL);
    Column *cut = column_new(COLUMN_TEXTS, UNIT_NONE);
    for (size_t row = 0; row < texts->length; row++) {
        const char *text = column_text(texts, row);
        g_autofree char *shorter =
            strchr(text, '?') ? g_regex_replace(query, text, -1, 0, "\\1", 0, NULL) : NULL;
        column_add_text(cut, shorter ?: text);
    }
    return cut;
}

Table *log_without_private(const Table *table, const Value *options, Input *input) {
    const Value *asked = value_get(options, "private");
    bool is_log = has_time(table), cuts_queries = is_log && !value_lists(asked, "query");
    g_autoptr(GString) left_out = g_string_new(NULL);
    Table *kept = table_new();
    for (size_t i = 0; i < table_width(table); i++) {
        const char *name = table_name(table, i);
        const Column *column = table_column(table, i);
        if (is_log && is_private(name, column) && !value_lists(asked, name))
            text_list_add(left_out, "%s", name);
        else
            table_set(kept, name,
                      cuts_queries && column->codes ? without_queries(column) : column_ref(column));
    }
    if (left_out->len)
        input_remark(input, "Left out, until the option private names them: %s.", left_out->str);
    return kept;
}
