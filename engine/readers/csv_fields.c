#include "readers/csv_fields.h"

void fields_init(Fields *fields, char separator) {
    *fields = (Fields){.text = g_string_new(NULL)};
    csv_init(&fields->parser, CSV_REPALL_NL | CSV_STRICT);
    csv_set_realloc_func(&fields->parser, g_realloc);
    csv_set_free_func(&fields->parser, g_free);
    csv_set_delim(&fields->parser, separator);
}

void fields_clear(Fields *fields) {
    csv_free(&fields->parser);
    g_string_free(fields->text, TRUE);
}

/* The length of the space, breaking or not, that starts at TEXT. */
static size_t space_length(const char *text, size_t room) {
    return room && g_ascii_isspace(*text) ? 1 : room >= 2 && memcmp(text, "\u00A0", 2) == 0 ? 2 : 0;
}

static void add_field(void *bytes, size_t length, void *data) {
    Fields *fields = data;
    const char *text = bytes;
    for (size_t space; (space = space_length(text, length)); length -= space)
        text += space;
    while (length &&
           (g_ascii_isspace(text[length - 1]) || (length >= 2 && space_length(text + length - 2, 2) == 2)))
        length -= g_ascii_isspace(text[length - 1]) ? 1 : 2;
    fields->count++;
    if (length) {
        g_string_append_len(fields->text, text, (gssize)strnlen(text, length));
        fields->extent = fields->count;
        fields->filled++;
    }
    g_string_append_c(fields->text, '\0');
}

static void end_row(int terminator, void *data) {
    (void)terminator;
    ((Fields *)data)->complete = true;
}

/* Strict parsing only finds the stray quotes; each is then taken as text. True if one stood within quotes. */
static bool parse_line(Fields *fields, const char *text, size_t length) {
    struct csv_parser *parser = &fields->parser;
    bool stray = false;
    for (size_t at = 0;
         (at += csv_parse(parser, text + at, length - at, add_field, end_row, fields)) < length; at++) {
        stray |= parser->quoted;
        csv_set_opts(parser, CSV_REPALL_NL);
        csv_parse(parser, text + at, 1, add_field, end_row, fields);
        csv_set_opts(parser, CSV_REPALL_NL | CSV_STRICT);
    }
    return stray;
}

static void begin_row(Fields *fields) {
    g_string_truncate(fields->text, 0);
    fields->count = fields->extent = fields->filled = 0;
    fields->complete = false;
}

/* After `"a" b`, libcsv stays within quotes, and would make one field of the rows that follow. */
static void parse_again_with_quotes_as_text(Fields *fields, const char *text, size_t length) {
    csv_fini(&fields->parser, NULL, NULL, NULL);
    begin_row(fields);
    csv_set_quote(&fields->parser, '\r'); /* which no line holds */
    parse_line(fields, text, length);
    csv_set_quote(&fields->parser, CSV_QUOTE);
}

static bool read_row(Fields *fields, Input *input) {
    begin_row(fields);
    fields->line = input->line + 1;
    for (Slice line; !fields->complete && input_line(input, &line);) {
        line.start[line.length] = '\n';
        bool stray = parse_line(fields, line.start, line.length + 1);
        if (stray && input->line > fields->line)
            return false;
        if (stray && !fields->complete)
            parse_again_with_quotes_as_text(fields, line.start, line.length + 1);
    }
    return fields->complete;
}

bool fields_next(Fields *fields, Input *input) {
    while (read_row(fields, input))
        if (fields->filled)
            return true;
    fields->unclosed = input->line >= fields->line;
    return false;
}
