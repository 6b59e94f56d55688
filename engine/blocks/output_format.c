#include "blocks/output_format.h"

#include "measure/metrics.h"
#include "model/table.h"
#include "readers/reader.h"

#include <unistd.h>

const Option output_format_options[] = {
    {"format", OPTION_TEXT, .summary = "the format of what it prints, which a reader turns into values"},
    {0},
};

bool output_format_check(const Outcome *outcome, GError **error) {
    const char *format = value_get_text(outcome->options, "format");
    return !format || reader_find(format, error) ||
           error_locate(error, block_option_place(outcome->block, "format"));
}

Value *output_format_read(const Value *options, Capture *capture, Value *about, GError **error) {
    const char *format = value_get_text(options, "format");
    const Reader *reader = reader_find(format, error);
    Value *value = reader ? reader_read_output(reader, capture_stream(capture, STDOUT_FILENO),
                                               capture_stream(capture, STDERR_FILENO), options, about, error)
                          : NULL;
    if (!value)
        g_prefix_error(error, "printed what cannot be read as %s: ", format);
    return value;
}

/* A tool may report what the block measures too. Its `wall` becomes `time_wall`, after the format. */
static void add_fields(Value *record, const Value *from, const char *format) {
    for (size_t i = 0; i < value_field_count(from); i++) {
        const Field *field = value_field(from, i);
        bool taken = value_get(record, field->name) || g_str_equal(field->name, TABLE_LABEL);
        g_autofree char *renamed = g_strdelimit(g_strconcat(format, "_", field->name, NULL), "-", '_');
        value_set(record, taken ? renamed : field->name, value_ref(field->value));
    }
}

static bool add_formatted(const Value *options, Capture *capture, Value *record, GError **error) {
    const char *format = value_get_text(options, "format");
    g_autoptr(Value) value = output_format_read(options, capture, NULL, error);
    if (!value)
        return false;
    add_fields(record, value, format);
    if (value->type == VALUE_TABLE && table_rows(value->table) == 1) {
        g_autoptr(Value) row = table_row(value->table, 0);
        add_fields(record, row, format);
    } else if (value->type != VALUE_RECORD) {
        value_set(record, "output", value_ref(value));
    }
    return true;
}

bool output_read_run(const Value *options, Capture *capture, Value *record, GError **error) {
    if (value_get(options, "format") && !add_formatted(options, capture, record, error))
        return false;
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        const GString *output = capture_stream(capture, stream);
        if (output && !metrics_read(output, record, error))
            return false;
    }
    return true;
}
