#include "reading.h"

#include "test.h"

#include "readers/reader.h"

static Value *try_reading(const char *text, const char *option, GError **error) {
    g_autoptr(Value) options = value_record();
    g_auto(GStrv) parts = g_strsplit_set(option ?: "", ".=", 3);
    if (g_strv_length(parts) == 2)
        value_set(options, parts[0], value_text(parts[1]));
    if (g_strv_length(parts) == 3) {
        Value *map = value_record();
        value_set(map, parts[1], value_text(parts[2]));
        value_set(options, parts[0], map);
    }
    g_autoptr(Input) input = input_from_bytes(text, strlen(text), "f");
    return reader_read(NULL, input, options, NULL, error);
}

Value *read_text(const char *text, const char *option) {
    g_autoptr(GError) error = NULL;
    Value *value = try_reading(text, option, &error);
    if (!value)
        fail_msg("%s, reading\n%s", error->message, text);
    return value;
}

void assert_refused(const char *text, const char *option, const char *part) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Value) value = try_reading(text, option, &error);
    assert_contains(value ? text : error->message, part);
    assert_null(value);
}

double number_at(const Value *table, const char *column, size_t row) {
    assert_int_equal(table->type, VALUE_TABLE);
    const Column *found = table_find(table->table, column, NULL);
    assert_non_null(found);
    assert_true(row < found->length);
    return column_number(found, row);
}

Value *read_file(const char *name, const char *format) {
    g_autofree char *path = g_build_filename("tests/formats", name, NULL);
    g_autoptr(Input) input = input_open(path, name, NULL);
    assert_non_null(input);
    g_autoptr(Value) about = value_record();
    Value *value = reader_read(NULL, input, NULL, about, NULL);
    assert_non_null(value);
    assert_string_equal(value_get_text(about, "format"), format);
    assert_null(value_get(about, "unreadable"));
    return value;
}
