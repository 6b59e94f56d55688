#include "course/marks_file.h"

#include "model/export.h"
#include "os/file.h"
#include "readers/csv_fields.h"

#include <math.h>

enum { LARGEST_FILE_BYTES = 64 << 20, MOST_COLUMNS = 5000 };

MarksRow *marks_row_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

const char *marks_cell(MarksRow *row, const char *heading) {
    return g_hash_table_lookup(row, heading) ?: "";
}

void marks_set(MarksRow *row, const char *heading, const char *text) {
    g_hash_table_insert(row, g_strdup(heading), g_strdup(text));
}

void marks_set_number(const MarksFile *file, MarksRow *row, const char *heading, double number) {
    g_autofree char *text = isnan(number) ? g_strdup("") : g_strdup_printf("%.10g", number);
    marks_set(row, heading, g_strdelimit(text, ".", file->decimal_commas ? ',' : '.'));
}

void marks_file_free(MarksFile *file) {
    g_ptr_array_unref(file->headings);
    g_ptr_array_unref(file->rows);
    g_free(file);
}

static bool is_among(const GPtrArray *headings, const char *heading) {
    return g_ptr_array_find_with_equal_func((GPtrArray *)headings, heading, g_str_equal, NULL);
}

/* Excel saves "Unicode text" as UTF-16, and plain "CSV" in the Windows code page. */
static char *decoded(GBytes *bytes, const char *path, GError **error) {
    gssize size = (gssize)g_bytes_get_size(bytes);
    const char *raw = size ? g_bytes_get_data(bytes, NULL) : "";
    if (g_utf8_validate(raw, size, NULL))
        return g_strdup(raw);
    const char *encoding = g_str_has_prefix(raw, "\xFF\xFE") ? "UTF-16" : "WINDOWS-1252";
    size_t length = 0;
    g_autofree char *text = g_convert(raw, size, "UTF-8", encoding, NULL, &length, NULL);
    if (text && strlen(text) == length)
        return g_steal_pointer(&text);
    fail(error, "%s is not text; save it as CSV in UTF-8", path);
    return NULL;
}

/* The headings that perfnote writes hold no separator, so the commonest in the first line is the one. */
static char separator_of(const char *text) {
    size_t commas = 0, semicolons = 0, tabs = 0;
    for (text += strspn(text, "\r\n"); *text && *text != '\n'; text++) {
        commas += *text == ',';
        semicolons += *text == ';';
        tabs += *text == '\t';
    }
    return (char)(tabs > MAX(commas, semicolons) ? '\t' : semicolons > commas ? ';' : ',');
}

static bool read_headings(MarksFile *file, const Fields *fields, Place place, GError **error) {
    const char *field = fields->text->str;
    for (size_t i = 0; i < fields->extent; i++, field = field_after(field)) {
        if (is_among(file->headings, field))
            return fail_at(error, place, "two columns are headed \"%s\"; rename one", field);
        g_ptr_array_add(file->headings, *field ? g_strdup(field) : g_strdup_printf("column %zu", i + 1));
    }
    return true;
}

static void read_row(MarksFile *file, const Fields *fields) {
    MarksRow *row = marks_row_new();
    const char *field = fields->text->str;
    for (size_t i = 0; i < fields->extent; i++, field = field_after(field)) {
        if (i == file->headings->len)
            g_ptr_array_add(file->headings, g_strdup_printf("column %zu", i + 1));
        bool is_guarded = field[0] == '\'' && field[1] && strchr("=+-@", field[1]);
        marks_set(row, file->headings->pdata[i], field + is_guarded);
    }
    g_ptr_array_add(file->rows, row);
}

static bool read_text(MarksFile *file, const char *text, const char *path, GError **error) {
    file->separator = separator_of(text);
    file->decimal_commas = file->separator == ';';
    g_autoptr(Input) input = input_from_bytes(text, strlen(text), path);
    g_auto(Fields) fields;
    fields_init(&fields, file->separator);
    while (fields_next(&fields, input)) {
        Place place = {input->name, (int)fields.line, 1};
        if (fields.extent > MOST_COLUMNS)
            return fail_at(error, place, "this row has more than %d columns", MOST_COLUMNS);
        if (file->headings->len)
            read_row(file, &fields);
        else if (!read_headings(file, &fields, place, error))
            return false;
    }
    if (fields.unclosed)
        return fail_at(error, (Place){input->name, (int)fields.line, 1}, "a quote in this row never closes");
    return input_check(input, error);
}

MarksFile *marks_file_read(const char *path, const char *const *required, GError **error) {
    g_autoptr(MarksFile) file = g_new(MarksFile, 1);
    *file = (MarksFile){g_ptr_array_new_with_free_func(g_free),
                        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref), .separator = ','};
    if (!g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        return g_steal_pointer(&file);
    g_autoptr(GBytes) bytes = file_read(path, LARGEST_FILE_BYTES, error);
    g_autofree char *text = bytes ? decoded(bytes, path, error) : NULL;
    if (!text || !read_text(file, text, path, error))
        return NULL;
    for (; *required; required++) {
        if (!is_among(file->headings, *required)) {
            fail(error, "%s has no column \"%s\" in its first row", path, *required);
            return NULL;
        }
    }
    return g_steal_pointer(&file);
}

/* The headings themselves if ROW is NULL. */
static void append_row(GString *csv, const GPtrArray *headings, MarksRow *row, char separator) {
    for (size_t i = 0; i < headings->len; i++) {
        csv_append_text(csv, row ? marks_cell(row, headings->pdata[i]) : headings->pdata[i]);
        g_string_append_c(csv, i + 1 < headings->len ? separator : '\n');
    }
}

bool marks_file_write(const MarksFile *file, const GPtrArray *leading, const char *path, GError **error) {
    g_autoptr(GPtrArray) headings = g_ptr_array_new();
    g_ptr_array_extend(headings, (GPtrArray *)leading, NULL, NULL);
    for (size_t i = 0; i < file->headings->len; i++)
        if (!is_among(leading, file->headings->pdata[i]))
            g_ptr_array_add(headings, file->headings->pdata[i]);
    g_autoptr(GString) csv = g_string_new(NULL);
    append_row(csv, headings, NULL, file->separator);
    for (size_t i = 0; i < file->rows->len; i++)
        append_row(csv, headings, file->rows->pdata[i], file->separator);
    /* Without a BOM, Excel reads UTF-8 as the Windows code page. */
    if (!g_str_is_ascii(csv->str))
        g_string_prepend(csv, "\uFEFF");
    /* Marks that were typed in cannot be made again, so these reach the disk before they replace the last. */
    return g_file_set_contents(path, csv->str, (gssize)csv->len, error);
}
