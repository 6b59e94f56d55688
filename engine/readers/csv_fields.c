#include "readers/csv_fields.h"

void fields_init(Fields *fields, char separator) {
    *fields = (Fields){.text = g_string_new(NULL)};
    csv_init(&fields->parser, CSV_REPALL_NL);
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

bool fields_next(Fields *fields, Input *input) {
    do {
        g_string_truncate(fields->text, 0);
        fields->count = fields->extent = fields->filled = 0;
        fields->line = input->line + 1;
        for (fields->complete = false; !fields->complete;) {
            Slice line;
            if (!input_line(input, &line)) {
                fields->unclosed = input->line >= fields->line;
                return false;
            }
            line.start[line.length] = '\n';
            csv_parse(&fields->parser, line.start, line.length + 1, add_field, end_row, fields);
        }
    } while (!fields->filled);
    return true;
}
