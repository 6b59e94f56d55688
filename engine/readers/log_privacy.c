#include "readers/log_privacy.h"

#include "base/text.h"

enum { LONGEST_QUOTE_BYTES = 1000, SEPTEMBER_2001_S = 1000000000 };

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

/* Some loggers count their time from 1970. */
static bool is_time(const char *name, const Column *column) {
    return column->type == COLUMN_INSTANTS || text_matches("^(ts|timestamp|msec|time_local)$", name) ||
           (column_number(column, 0) >= SEPTEMBER_2001_S &&
            text_matches("^(t|time|date|(.*_)?(at|timestamp))$", name));
}

static bool has_time(const Table *table) {
    for (size_t i = 0; i < table_width(table); i++)
        if (is_time(table_name(table, i), table_column(table, i)))
            return true;
    return false;
}

/* A number called user is a processor's time. A key such as sourceIP has lost its capitals. */
static bool is_private(const char *name, const Column *column) {
    return text_matches("(^|_)user_?id$", name) ||
           (column->type == COLUMN_TEXTS &&
            text_matches("(^|_)(client\\w*|remote\\w*|(src|source|real|peer|user)?ip|user(?!_agent)|query\\w*"
                         "|args)(_|$)|"
                         "(addr|address|forwarded(for)?|username|email|referr?er|cookies?|authorization|"
                         "password|passwd|secret|token|api_?key|session_?id|phone)(_|$)",
                         name));
}

static bool has_query(const Column *column) {
    for (size_t i = 0; column->words && i < column->words->len; i++)
        if (strchr(column->words->pdata[i], '?'))
            return true;
    return false;
}

/* A query runs from a question mark that follows a slash to the end of their word. */
static void cut_queries(GString *text, const char *from) {
    bool in_path = false;
    for (; *from; from++) {
        if (in_path && *from == '?') {
            from += strcspn(from, " \t\n") - 1;
            continue;
        }
        in_path = *from == '/' || (in_path && !g_ascii_isspace(*from));
        g_string_append_c(text, *from);
    }
}

static Column *without_queries(const Column *texts) {
    g_autoptr(GString) text = g_string_new(NULL);
    Column *cut = column_new(COLUMN_TEXTS, UNIT_NONE);
    for (size_t row = 0; row < texts->length; row++) {
        cut_queries(g_string_truncate(text, 0), column_text(texts, row));
        column_add_text(cut, text->str);
    }
    return cut;
}

/* The user and password of a URL, a session in a path, and an email address. Neither logo@2x.png nor
 * getty@tty1.service is one. An address is tried only where a word starts, which keeps the search linear. */
static const char credentials[] =
    "://\\K[^\\s/@\"]++(?=@)|;\\w{0,20}(?:sessionid|sessid)=\\K[^\\s/;?\"]++|"
    "(?<![\\w.+-])[\\w.+-]++(?:@|%40)(?:[a-z][\\w-]{0,62}+\\.){1,8}(?!service\\b)[a-z]{2,}+";

static bool may_hold_credentials(const char *text) {
    return strpbrk(text, "@;") || strstr(text, "%40");
}

Column *log_without_credentials(const Column *column, const char *name, const Value *options, Input *input) {
    if (!column->words || value_lists(value_get(options, "private"), name))
        return column_ref(column);
    g_autoptr(GRegex) regex =
        g_regex_new(credentials, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(words, (int)column->words->len);
    bool found = false;
    for (size_t i = 0; i < words->len; i++) {
        const char *word = column->words->pdata[i];
        if (!may_hold_credentials(word) || !g_regex_match(regex, word, 0, NULL))
            continue;
        words->pdata[i] = g_regex_replace_literal(regex, word, -1, 0, "…", 0, NULL) ?: g_strdup("…");
        found = true;
    }
    if (!found)
        return column_ref(column);
    input_remark(input,
                 "Email addresses, passwords or sessions in %s became …, until the option private names it.",
                 name);
    Column *masked = column_new(COLUMN_TEXTS, UNIT_NONE);
    for (size_t row = 0; row < column->length; row++)
        column_add_text(masked,
                        words->pdata[g_array_index(column->codes, guint32, row)] ?: column_text(column, row));
    return masked;
}

Table *log_without_private(const Table *table, const Value *options, Input *input) {
    const Value *asked = value_get(options, "private");
    bool is_log = has_time(table), cuts_queries = is_log && !value_lists(asked, "query");
    g_autoptr(GString) left_out = g_string_new(NULL);
    Table *kept = table_new();
    for (size_t i = 0; i < table_width(table); i++) {
        const char *name = table_name(table, i);
        const Column *column = table_column(table, i);
        if (is_log && is_private(name, column) && !value_lists(asked, name)) {
            text_list_add(left_out, "%s", name);
            continue;
        }
        g_autoptr(Column) cut =
            cuts_queries && has_query(column) ? without_queries(column) : column_ref(column);
        table_set(kept, name, is_log ? log_without_credentials(cut, name, options, input) : column_ref(cut));
    }
    if (left_out->len)
        input_remark(input, "Left out, until the option private names them: %s.", left_out->str);
    return kept;
}
