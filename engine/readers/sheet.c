#include "readers/sheet.h"

/* Stands before the bytes of a double. UTF-8 never holds it. */
static const char number_tag = '\xFF';

static void sheet_column_free(void *data) {
    SheetColumn *column = data;
    g_free(column->heading);
    g_string_free(column->cells, TRUE);
    g_free(column);
}

Sheet *sheet_new(Input *input) {
    Sheet sheet = {input, g_ptr_array_new_with_free_func(sheet_column_free),
                   .lines = g_array_new(FALSE, FALSE, sizeof(size_t))};
    return g_memdup2(&sheet, sizeof sheet);
}

void sheet_free(Sheet *sheet) {
    g_ptr_array_unref(sheet->columns);
    g_array_unref(sheet->lines);
    g_free(sheet);
}

static bool check_size(const Sheet *sheet, GError **error) {
    if (sheet->columns->len > SHEET_MOST_COLUMNS)
        return fail(error, "%s has more than %d columns", sheet->input->name, SHEET_MOST_COLUMNS);
    return (size_t)sheet->columns->len * sheet->lines->len <= SHEET_MOST_CELLS ||
           fail(error, "%s has more than %d million cells; cut it down first", sheet->input->name,
                SHEET_MOST_CELLS / 1000000);
}

SheetColumn *sheet_add_column(Sheet *sheet, const char *heading, GError **error) {
    SheetColumn *column = g_new(SheetColumn, 1);
    *column = (SheetColumn){g_strdup(heading), .cells = g_string_new(NULL)};
    g_ptr_array_add(sheet->columns, column);
    return check_size(sheet, error) ? column : NULL;
}

bool sheet_add_row(Sheet *sheet, size_t line, GError **error) {
    g_array_append_val(sheet->lines, line);
    return check_size(sheet, error);
}

static void pad_to_last_row(const Sheet *sheet, SheetColumn *column) {
    while (++column->length < sheet->lines->len)
        g_string_append_c(column->cells, '\0');
}

void sheet_set_text(const Sheet *sheet, SheetColumn *column, const char *text) {
    pad_to_last_row(sheet, column);
    g_string_append_len(column->cells, text, (gssize)strlen(text) + 1);
}

void sheet_set_number(const Sheet *sheet, SheetColumn *column, double number) {
    pad_to_last_row(sheet, column);
    g_string_append_c(column->cells, number_tag);
    g_string_append_len(column->cells, (const char *)&number, sizeof number);
}

const char *sheet_next_cell(const SheetColumn *column, const char **cursor, double *number) {
    const char *cell = *cursor;
    if (cell >= column->cells->str + column->cells->len)
        return "";
    if (*cell != number_tag) {
        *cursor += strlen(cell) + 1;
        return cell;
    }
    memcpy(number, cell + 1, sizeof *number);
    *cursor += 1 + sizeof *number;
    return NULL;
}

Value *sheet_to_typed_table(const Sheet *sheet, const Value *types, const Value *options, GError **error) {
    g_autoptr(Value) all = value_record();
    Value *columns = value_record();
    value_set_all(columns, types);
    if (value_get(options, "columns"))
        value_set_all(columns, value_get(options, "columns"));
    if (options)
        value_set_all(all, options);
    value_set(all, "columns", columns);
    return sheet_to_table(sheet, all, error);
}
