/* A format is a run of steps: a variable, and the text that ends it. The common format is followed by
 * whatever a site has appended, which is told apart by its looks. */
#include "readers/log_layout.h"

#include "base/text.h"
#include "readers/heading.h"
#include "readers/slice.h"

#define COMMON "$remote_addr $ident $remote_user [$time_local] \"$request\" $status $bytes_sent"

typedef struct {
    LogField field;
    bool may_list; /* nginx writes "0.1, 0.2 : 0.3" when it tries several upstreams */
    Slice ending;  /* empty after the last variable */
} Step;

struct LogLayout {
    const LogSchema *schema;
    char *format; /* NULL for JSON */
    GArray *steps;
    bool is_usual;
    GString *left_out;
};

static bool compile(LogLayout *layout, GError **error) {
    Step step = {.field = LOG_IGNORED};
    for (char *text = layout->format;;) {
        step.ending = slice_between(text, strchrnul(text, '$'));
        g_array_append_val(layout->steps, step);
        text = slice_end(step.ending);
        if (!*text)
            return true;
        bool braced = text[1] == '{';
        Slice name = {text + 1 + braced, strspn(text + 1 + braced, G_CSET_a_2_z G_CSET_A_2_Z "0123456789_")};
        if (!name.length || (braced && *slice_end(name) != '}') ||
            (layout->steps->len > 1 && !step.ending.length))
            return fail(error, "log_format needs a name after each $, and some text between two variables");
        step = (Step){log_schema_find(layout->schema, name), .may_list = slice_starts(name, "upstream_")};
        if (step.field == LOG_IGNORED && !layout->is_usual)
            text_list_add(layout->left_out, "%.*s", (int)name.length, name.start);
        text = slice_end(name) + braced;
    }
}

static char *end_of_word(char *start, char *end) {
    while (start < end && *start != ' ')
        start++;
    return start;
}

static char *end_of_list(char *start, char *end) {
    char *stop = end_of_word(start, end);
    while (stop > start && stop < end && (stop[-1] == ',' || (stop[1] == ':' && stop[2] == ' ')))
        stop = end_of_word(stop + (stop[-1] == ',' ? 1 : 3), end);
    return stop;
}

static char *find_ending(const Step *step, char *start, char *end) {
    char first = *step->ending.start;
    for (char *at = start;; at++) {
        at = first == '"'     ? closing_quote(at, end)
             : first != ' '   ? memchr(at, first, end - at)
             : step->may_list ? end_of_list(at, end)
                              : end_of_word(at, end);
        if (!at || (size_t)(end - at) < step->ending.length)
            return NULL;
        size_t same = 1;
        while (same < step->ending.length && at[same] == step->ending.start[same])
            same++;
        if (same == step->ending.length)
            return at;
    }
}

/* A whole number could be Apache's microseconds or its seconds, or no time at all. */
static bool looks_like_time(const LogSchema *schema, Slice text, LogField field) {
    size_t digits = 0;
    while (g_ascii_isdigit(text.start[digits]))
        digits++;
    if (digits == text.length)
        return digits && schema->columns[field].is_declared;
    if (*text.start == '-')
        return text.length == 1 ? field == LOG_UPSTREAM_TIME : text.start[1] == ',' || text.start[1] == ' ';
    if (!digits || digits > 6 || text.start[digits] != '.')
        return false;
    for (digits++; g_ascii_isdigit(text.start[digits]);)
        digits++;
    return text.start[digits] != '.';
}

static LogField unnamed_field(const LogSchema *schema, const LogLine *line, Slice text, bool quoted) {
    if (quoted && !line->fields[LOG_AGENT].start)
        return line->fields[LOG_REFERRER].start ? LOG_AGENT : LOG_REFERRER;
    LogField next = line->fields[LOG_REQUEST_TIME].start ? LOG_UPSTREAM_TIME : LOG_REQUEST_TIME;
    return !line->fields[next].start && looks_like_time(schema, text, next) ? next : LOG_IGNORED;
}

static bool cut_appended(const LogSchema *schema, char *at, char *end, LogLine *line) {
    while (at < end) {
        if (*at == ' ') {
            at++;
            continue;
        }
        char *equals = at;
        while (g_ascii_isalpha(*equals) || *equals == '_')
            equals++;
        Slice name = slice_between(at, *equals == '=' ? equals : at);
        at += name.length ? name.length + 1 : 0;
        bool quoted = *at == '"';
        char *stop = quoted ? closing_quote(at + 1, end) : end_of_list(at, end);
        if (!stop)
            return false;
        Slice text = slice_between(at + quoted, stop);
        LogField field =
            name.length ? log_schema_find(schema, name) : unnamed_field(schema, line, text, quoted);
        if (!line->fields[field].start)
            line->fields[field] = text;
        line->has_bare_time |= !name.length && field == LOG_REQUEST_TIME;
        at = stop + quoted;
    }
    return true;
}

static bool cut_text(const LogLayout *layout, Slice text, LogLine *line) {
    const Step *step = &g_array_index(layout->steps, Step, 0), *last = step + layout->steps->len - 1;
    if (text.length < step->ending.length || memcmp(text.start, step->ending.start, step->ending.length) != 0)
        return false;
    char *at = text.start + step->ending.length, *end = slice_end(text);
    while (step++ < last) {
        char *stop = step->ending.length ? find_ending(step, at, end)
                     : layout->is_usual  ? end_of_word(at, end)
                                         : end;
        if (!stop)
            return false;
        line->fields[step->field] = slice_between(at, stop);
        at = stop + step->ending.length;
    }
    return layout->is_usual ? cut_appended(layout->schema, at, end, line) : at == end;
}

/* What is nested is named by its path, as in any JSON table. */
static LogField field_of_key(const LogSchema *schema, JsonKey *key) {
    if (!key->meaning) {
        g_autofree char *name = heading_name(key->path);
        key->meaning = GUINT_TO_POINTER(1 + log_schema_find(schema, (Slice){name, strlen(name)}));
    }
    return GPOINTER_TO_UINT(key->meaning) - 1;
}

static bool cut_json(const LogSchema *schema, Slice text, LogLine *line) {
    if (!json_line_cut(&line->json, text))
        return false;
    for (size_t i = 0; i < line->json.members->len; i++) {
        const JsonMember *member = &g_array_index(line->json.members, JsonMember, i);
        LogField field = field_of_key(schema, member->key);
        if (field != LOG_IGNORED && !line->fields[field].start &&
            (member->type == JSON_STRING || member->type == JSON_REAL))
            line->fields[field] = json_line_text(&line->json, member);
    }
    return true;
}

bool log_layout_cut(const LogLayout *layout, Slice text, LogLine *line) {
    memset(line->fields, 0, layout->schema->count * sizeof *line->fields);
    line->fields[LOG_REQUEST] = (Slice){0};
    return layout->format ? cut_text(layout, text, line) : cut_json(layout->schema, text, line);
}

/* The first line may have lost its start to `tail -c`. An array is no log. */
static bool is_json_lines(const char *head) {
    head += strspn(head, " \n");
    return *head == '{' || (*head != '[' && g_str_has_prefix(strchrnul(head, '\n'), "\n{\""));
}

LogLayout *log_layout_new(const char *format, const char *head, const LogSchema *schema, GError **error) {
    g_autoptr(LogLayout) layout = g_new(LogLayout, 1);
    *layout = (LogLayout){schema, NULL, g_array_new(FALSE, FALSE, sizeof(Step)), !format, g_string_new(NULL)};
    if (!format && is_json_lines(head))
        return g_steal_pointer(&layout);
    /* Apache's vhost_combined. */
    bool has_host = text_matches("\\A\\S+:\\d+ \\S+ \\S+ \\S+ \\[", head);
    layout->format = g_strchomp(g_strdup(format ?: has_host ? "$host " COMMON : COMMON));
    return compile(layout, error) ? g_steal_pointer(&layout) : NULL;
}

void log_layout_free(LogLayout *layout) {
    g_free(layout->format);
    g_array_unref(layout->steps);
    g_string_free(layout->left_out, TRUE);
    g_free(layout);
}

char *log_layout_left_out(const LogLayout *layout, const LogLine *line) {
    GString *names = g_string_new(layout->left_out->str);
    for (size_t i = 0; i < line->json.members->len; i++) {
        JsonKey *key = g_array_index(line->json.members, JsonMember, i).key;
        g_autofree char *name = heading_name(key->path);
        if (field_of_key(layout->schema, key) == LOG_IGNORED)
            text_list_add(names, "%s", name);
    }
    return g_string_free(names, names->len == 0);
}

void log_line_clear(LogLine *line) {
    json_line_clear(&line->json);
}
