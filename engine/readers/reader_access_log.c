/* Access logs: a row a request. Every line is checked whole, but only the wanted columns are stored. */
#include "model/table.h"
#include "readers/cell.h"
#include "readers/local_time.h"
#include "readers/log_layout.h"
#include "readers/log_privacy.h"
#include "readers/reader.h"
#include "readers/slice.h"

#include <math.h>

enum { LINES_TO_RECOGNISE = 100, LONGEST_TIME = 47, EXACT_DIGITS = 15 };
enum { MOST_DISTINCT_TEXTS = 1000000 };

/* What one thread makes of its part of the log. */
typedef struct {
    const LogSchema *schema;
    const LogLayout *layout;
    GTimeZone *zone;
    bool has_requests;                 /* so a line without one is some other message of the server's */
    Column *columns[LOG_MOST_COLUMNS]; /* each from the first line that has it */
    size_t rows, width;
    double numbers[LOG_MOST_COLUMNS]; /* of the line at hand */
    bool has_bare_time;
    char *left_out;                   /* of its first row */
    char last_time[LONGEST_TIME + 1]; /* a busy log repeats it many times */
    size_t last_time_length;
    double last_time_s;
    GError *error;
} Part;

static void part_clear(Part *part) {
    for (size_t i = 0; i < LOG_MOST_COLUMNS; i++)
        g_clear_pointer(&part->columns[i], column_unref);
    g_free(part->left_out);
    g_clear_error(&part->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Part, part_clear)

/* NaN if there is none at *TEXT. */
static double take_decimal(char **text, const char *end) {
    char *start = *text, *at = start;
    uint64_t whole = 0, scale = 1;
    for (; at < end && g_ascii_isdigit(*at); at++)
        whole = whole * 10 + (*at - '0');
    if (at > start && at < end && *at == '.')
        for (at++; at < end && g_ascii_isdigit(*at); at++, scale *= 10)
            whole = whole * 10 + (*at - '0');
    if (at - start > EXACT_DIGITS || (at < end && (*at == 'e' || *at == 'E')))
        return g_ascii_strtod(start, text);
    *text = at;
    return at == start ? NAN : (double)whole / (double)scale;
}

/* A dash is a gap. The times of several upstreams, as in "0.1, - : 0.3", are added up. */
static bool parse_sum(Slice text, double *sum) {
    *sum = NAN;
    for (char *at = text.start, *end = slice_end(text); at < end;) {
        if (*at == '-') {
            at++;
        } else {
            double number = take_decimal(&at, end);
            if (isnan(number))
                return false;
            *sum = isnan(*sum) ? number : *sum + number;
        }
        if (at < end && !slice_starts(slice_between(at, end), ", ") &&
            !slice_starts(slice_between(at, end), " : "))
            return false;
        at += at == end ? 0 : *at == ',' ? 2 : 3;
    }
    return true;
}

static bool parse_time(Part *part, const Input *input, Slice text) {
    if (!text.length || text.length > LONGEST_TIME)
        return false;
    if (text.length == part->last_time_length && memcmp(part->last_time, text.start, text.length) == 0)
        return !isnan(part->last_time_s);
    memcpy(part->last_time, text.start, part->last_time_length = text.length);
    part->last_time[text.length] = '\0';
    Cell cell = cell_parse(part->last_time);
    if (cell.type == CELL_NUMBER && !*cell.unit)
        cell = cell_of_epoch(cell.under[POINT]);
    bool is_clear = cell.type == CELL_INSTANT && !islessgreater(cell.under[0], cell.under[1]);
    part->last_time_s = is_clear ? fmax(cell.under[0], cell.under[1]) : NAN;
    const char *trouble = cell.is_local ? zone_resolve(part->zone, &part->last_time_s) : NULL;
    if (trouble)
        fail(&part->error, "\"%s\" in %s %s", part->last_time, input->name, trouble);
    return !isnan(part->last_time_s);
}

/* A request that is no HTTP, such as a TLS greeting, still counts, but has neither method nor path. */
static void split_request(Slice *fields) {
    Slice request = fields[LOG_REQUEST];
    if (request.start && !fields[LOG_PATH].start) {
        Slice method = slice_take_word(&request);
        bool is_http = method.length && strspn(method.start, G_CSET_A_2_Z "-") >= method.length;
        fields[LOG_METHOD] = (Slice){method.start, is_http ? method.length : 0};
        fields[LOG_PATH] = is_http ? slice_take_word(&request) : fields[LOG_METHOD];
    }
    Slice *path = &fields[LOG_PATH];
    char *mark = path->length ? memchr(path->start, '?', path->length) : NULL;
    if (path->start && !fields[LOG_QUERY].start)
        fields[LOG_QUERY] = mark ? slice_between(mark + 1, slice_end(*path)) : (Slice){path->start, 0};
    if (mark)
        *path = slice_between(path->start, mark);
    /* A whole URL, as a proxy is sent, may hold a user and a password. */
    char *scheme_end = path->length && *path->start != '/' ? slice_find(*path, "://") : NULL;
    if (scheme_end) {
        char *slash = memchr(scheme_end + 3, '/', slice_end(*path) - scheme_end - 3);
        *path = slice_between(slash ?: slice_end(*path), slice_end(*path));
    }
}

static bool check_texts(const Column *column, const char *name, const Input *input, GError **error) {
    return !column->words || column->words->len <= MOST_DISTINCT_TEXTS ||
           fail(error, "%s has over a million different texts in %s; give a keep= that does without it",
                input->name, name);
}

static bool check_cells(size_t count, const Input *input, GError **error) {
    return count <= READER_MOST_CELLS ||
           fail(error,
                "%s has more than %d million cells; give a keep= that needs fewer columns, or cut it down",
                input->name, READER_MOST_CELLS / 1000000);
}

static void add_text(Column *column, Slice text) {
    if (!text.length || slice_is(text, "-")) {
        column_add_text(column, "");
        return;
    }
    char after = *slice_end(text);
    *slice_end(text) = '\0';
    column_add_text(column, text.start);
    *slice_end(text) = after;
}

static void add_row(Part *part, const Input *input, const Slice *fields) {
    for (size_t i = 0; i < part->schema->count; i++) {
        const LogColumn *kind = &part->schema->columns[i];
        if (!kind->is_wanted || (!part->columns[i] && !fields[i].start))
            continue;
        if (!part->columns[i]) {
            column_add_gaps(part->columns[i] = column_new(kind->type, kind->unit), part->rows);
            part->width++;
        }
        if (kind->type == COLUMN_TEXTS)
            add_text(part->columns[i], fields[i]);
        else
            column_add_number(part->columns[i], part->numbers[i] * kind->factor);
        check_texts(part->columns[i], kind->name, input, &part->error);
    }
    check_cells(++part->rows * part->width, input, &part->error);
}

static bool has_request(const Slice *fields) {
    return fields[LOG_REQUEST].start || fields[LOG_PATH].start || fields[LOG_STATUS].start;
}

static bool read_line(Part *part, const Input *input, Slice text, LogLine *line) {
    const LogColumn *kinds = part->schema->columns;
    double *numbers = part->numbers;
    if (!log_layout_cut(part->layout, text, line) || (part->has_requests && !has_request(line->fields)) ||
        !parse_time(part, input, line->fields[LOG_TIME]))
        return false;
    numbers[LOG_TIME] = part->last_time_s;
    for (size_t i = LOG_TIME + 1; i < part->schema->count; i++) {
        numbers[i] = NAN;
        if (line->fields[i].start && kinds[i].type == COLUMN_NUMBERS &&
            !parse_sum(line->fields[i], &numbers[i]))
            return false;
    }
    /* Apache writes a dash for a reply without a body. */
    if (slice_is(line->fields[LOG_BYTES], "-"))
        numbers[LOG_BYTES] = 0;
    if (kinds[LOG_METHOD].is_wanted || kinds[LOG_PATH].is_wanted || kinds[LOG_QUERY].is_wanted)
        split_request(line->fields);
    if (!part->rows)
        part->left_out = log_layout_left_out(part->layout, line);
    add_row(part, input, line->fields);
    return true;
}

static void read_part(Input *input, void *data) {
    Part *part = data;
    g_auto(LogLine) line = {.json = json_line_new()};
    for (Slice text; !part->error && input_line(input, &text);)
        if (!read_line(part, input, text, &line) && slice_trim(text).length)
            log_reject(input, text);
    part->has_bare_time = line.has_bare_time;
}

static Table *part_table(const Part *part) {
    Table *table = table_new();
    for (size_t i = 0; i < part->schema->count; i++)
        if (part->columns[i])
            table_set(table, part->schema->columns[i].name, column_ref(part->columns[i]));
    return table;
}

static Value *join_parts(const Part *earlier, const Part *later, const Value *options, Input *input,
                         GError **error) {
    g_autoptr(Table) table = part_table(earlier);
    g_autoptr(Table) rest = part_table(later);
    table_append(table, rest);
    for (size_t i = 0; i < table_width(table); i++)
        if (!check_texts(table_column(table, i), table_name(table, i), input, error))
            return NULL;
    const Column *paths = table_find(table, "path", NULL);
    if (paths)
        table_set(table, "path", log_without_credentials(paths, "path", options, input));
    return check_cells(table_rows(table) * table_width(table), input, error)
               ? value_table(g_steal_pointer(&table))
               : NULL;
}

static void remark_on_columns(Input *input, const Part *earlier, const Part *later) {
    const LogSchema *schema = earlier->schema;
    const char *left_out = earlier->left_out ?: later->left_out;
    if (left_out)
        input_remark(input, "Left out, until the option columns names them: %s.", left_out);
    if ((earlier->has_bare_time || later->has_bare_time) && !schema->columns[LOG_REQUEST_TIME].is_declared)
        input_remark(input,
                     "The first time after a line's usual fields was read as request_time, and any second "
                     "as upstream_time; log_format can say otherwise.");
    for (size_t i = LOG_KNOWN_COLUMNS; i < schema->count; i++)
        if (schema->columns[i].is_wanted && !earlier->columns[i] && !later->columns[i])
            input_remark(input, "The log has no field %s.", schema->columns[i].name);
}

/* A table of results may have a time and a status too, but no request or client beside them. */
static bool is_request(const LogLine *line) {
    const Slice *fields = line->fields;
    double status;
    return fields[LOG_TIME].length >= strlen("1000000000") && fields[LOG_STATUS].start &&
           parse_sum(fields[LOG_STATUS], &status) && status >= 100 &&
           (fields[LOG_REQUEST].start || fields[LOG_PATH].start || fields[LOG_CLIENT].start);
}

static bool recognise(const char *head) {
    LogSchema schema;
    log_schema_init(&schema, NULL, NULL);
    g_autoptr(LogLayout) layout = log_layout_new(NULL, head, &schema, NULL);
    g_autoptr(Input) input = input_from_bytes(head, strlen(head), "");
    g_auto(LogLine) line = {.json = json_line_new()};
    for (Slice text; input->line < LINES_TO_RECOGNISE && input_line(input, &text);)
        if (log_layout_cut(layout, text, &line) && is_request(&line))
            return true;
    return false;
}

static Value *read_log(Input *input, const Value *options, GError **error) {
    LogSchema schema;
    g_autoptr(GTimeZone) zone = zone_of_options(options, error);
    if (!zone || !log_schema_init(&schema, options, error))
        return NULL;
    const char *format = value_get_text(options, "log_format");
    g_autoptr(LogLayout) layout = log_layout_new(format, input_head(input), &schema, error);
    if (!layout)
        return NULL;
    g_auto(Part) earlier = {&schema, layout, zone, .has_requests = !format && recognise(input_head(input))};
    g_auto(Part) later = earlier;
    input_read_halves(input, "\n", read_part, &earlier, &later);
    if (earlier.error || later.error) {
        fail(error, "%s", (earlier.error ?: later.error)->message);
        return NULL;
    }
    if (!earlier.rows && !later.rows) {
        fail(error, "%s has no line of an access log with a time; give the log_format that wrote it%s%s",
             input->name, input->unreadable ? ". The first is " : "", input->first_unreadable ?: "");
        return NULL;
    }
    remark_on_columns(input, &earlier, &later);
    return join_parts(&earlier, &later, options, input, error);
}

const Reader reader_access_log = {"access-log", "an access log of nginx or Apache, as text or JSON lines",
                                  recognise, .read = read_log};
