/* CSV and TSV as people save them. The first rows are split by each separator in turn; the one under which
 * most of them are as wide as a row of headings is the file's. Lines above the headings are a title. */
#include "base/text.h"
#include "model/table.h"
#include "readers/cell.h"
#include "readers/csv_fields.h"
#include "readers/csv_sheet.h"
#include "readers/reader.h"

#include <math.h>

enum { ROWS_SAMPLED = 64, USUAL_TITLES = 8, NO_SEPARATOR = '\x1F' };

typedef struct {
    char separator;
    size_t heading_line;   /* within the text, from 1; 0 if there are no headings */
    size_t rows, agreeing; /* sampled below the headings, and those of them that are as wide */
    size_t titles;         /* rows above the headings, other than comments */
} Dialect;

typedef struct {
    size_t line, count, extent, filled, numbers;
    bool is_comment, starts_with_number;
} Shape;

static bool is_number_or_date(const char *text) {
    Cell cell = cell_parse(text);
    return cell.type == CELL_INSTANT ||
           (cell.type == CELL_NUMBER &&
            (!*cell.unit || written_unit_parse(cell.unit, &(WrittenUnit){0}, NULL)));
}

static bool is_comment(const Fields *fields) {
    return g_str_has_prefix(fields->text->str, "# ");
}

static size_t sample_shapes(const char *head, char separator, Shape shapes[ROWS_SAMPLED]) {
    g_autoptr(Input) input = input_from_bytes(head, strlen(head), "");
    g_auto(Fields) fields;
    fields_init(&fields, separator);
    size_t count = 0;
    for (; count < ROWS_SAMPLED && fields_next(&fields, input); count++) {
        const char *field = fields.text->str;
        shapes[count] = (Shape){fields.line, fields.count,        fields.extent,           fields.filled,
                                0,           is_comment(&fields), is_number_or_date(field)};
        for (size_t i = 0; i < fields.extent; i++, field = field_after(field))
            shapes[count].numbers += is_number_or_date(field);
    }
    return count;
}

/* The widest of the commonest. */
static size_t usual_extent(const Shape *shapes, size_t count) {
    size_t usual = 0, most = 0;
    for (size_t i = 0; i < count; i++) {
        size_t alike = 0;
        for (size_t j = 0; j < count; j++)
            alike += shapes[j].extent == shapes[i].extent && shapes[j].count > 1 && !shapes[j].is_comment;
        if (alike > most || (alike && alike == most && shapes[i].extent > usual))
            most = alike, usual = shapes[i].extent;
    }
    return usual;
}

/* COUNT if there is none. */
static size_t find_headings(const Shape *shapes, size_t count, size_t least_filled) {
    size_t extent = usual_extent(shapes, count), row = 0;
    while (row < count && (shapes[row].extent < extent || shapes[row].filled < least_filled ||
                           (shapes[row].is_comment && row + 1 < count && !shapes[row + 1].numbers)))
        row++;
    /* Rows that are wider than their headings are an error, and must not pass for headings under a title. */
    if (row < count && row > 0 && shapes[row].numbers && shapes[row - 1].filled > 1)
        row--;
    return row < count && !shapes[row].starts_with_number ? row : count;
}

static Dialect try_separator(const char *head, char separator) {
    Shape shapes[ROWS_SAMPLED] = {0};
    size_t count = sample_shapes(head, separator, shapes);
    size_t headings = find_headings(shapes, count, separator == NO_SEPARATOR ? 1 : 2);
    Dialect dialect = {separator, .heading_line = headings < count ? shapes[headings].line : 0};
    for (size_t row = 0; row < headings; row++)
        dialect.titles += !shapes[row].is_comment;
    for (size_t row = headings + 1; row < count; row++, dialect.rows++)
        dialect.agreeing += separator == NO_SEPARATOR ? shapes[row].numbers
                                                      : shapes[row].count >= shapes[headings].extent &&
                                                            shapes[row].extent <= shapes[headings].count;
    return dialect;
}

/* Excel's first line "sep=;" needs no care: it is a title, above rows that show their separator. */
static Dialect find_dialect(const char *head) {
    Dialect best = {0};
    for (const char *separator = "\t;,|"; *separator; separator++) {
        Dialect dialect = try_separator(head, *separator);
        if (dialect.heading_line && (!best.heading_line || dialect.agreeing > best.agreeing))
            best = dialect;
    }
    return best.heading_line ? best : try_separator(head, NO_SEPARATOR);
}

static bool check_encoding(const Fields *fields, Place place, GError **error) {
    const char *text = fields->text->str, *end = text + fields->text->len;
    for (const char *stop; !g_utf8_validate_len(text, end - text, &stop); text = stop + 1)
        if (*stop)
            return fail_at(error, place,
                           "this line is not UTF-8; give its encoding, as in encoding=windows-1252");
    return true;
}

static bool add_headings(Sheet *sheet, const Fields *fields, GError **error) {
    const char *field = fields->text->str;
    for (size_t i = 0; i < fields->extent; i++, field = field_after(field))
        if (!sheet_add_column(sheet, field, error))
            return false;
    return true;
}

static bool repeats_headings(const Sheet *sheet, const Fields *fields) {
    const char *field = fields->text->str;
    for (size_t i = 0; i < sheet->columns->len; i++, field = field_after(field))
        if (!g_str_equal(field, ((SheetColumn *)sheet->columns->pdata[i])->heading))
            return false;
    return true;
}

static bool add_row(Sheet *sheet, const Fields *fields, char *(*respell)(const char *), Place place,
                    GError **error) {
    size_t width = sheet->columns->len;
    if (fields->count < width || fields->extent > width)
        return is_comment(fields) || fail_at(error, place,
                                             "this row has %zu field%s under %zu headings; give every row as "
                                             "many, and quote text that holds the separator",
                                             fields->count, fields->count == 1 ? "" : "s", width);
    /* Files that were joined end to end have their headings again. */
    if (repeats_headings(sheet, fields))
        return true;
    if (!sheet_add_row(sheet, fields->line, error))
        return false;
    const char *field = fields->text->str;
    for (size_t i = 0; i < width; i++, field = field_after(field)) {
        g_autofree char *respelled = respell ? respell(field) : NULL;
        sheet_set_text(sheet, sheet->columns->pdata[i], respelled ?: field);
    }
    return true;
}

static bool ends_with_sum(const Column *column) {
    double sum = 0;
    for (size_t row = 0; row + 1 < column->length; row++)
        sum += isnan(column_number(column, row)) ? 0 : column_number(column, row);
    return sum && fabs(column_number(column, column->length - 1) / sum - 1) < 1e-3;
}

/* A spreadsheet's last row "Total" would count everything twice. Under `label`, it is a row with a name. */
static Value *without_total(const Value *value, Input *input) {
    const Table *table = value->table;
    size_t rows = table_rows(table);
    const char *last = rows > 2 && !table_find(table, TABLE_LABEL, NULL)
                           ? column_text(table_column(table, 0), rows - 1)
                           : NULL;
    bool is_total = false;
    for (size_t i = 1; last && g_ascii_strcasecmp(last, "total") == 0 && i < table_width(table); i++)
        is_total |= ends_with_sum(table_column(table, i));
    if (!is_total)
        return value_ref(value);
    input_remark(input, "The last row, \"%s\", is the sum of those above it and was left out.", last);
    g_autofree guint32 *kept = g_new(guint32, rows);
    for (size_t row = 0; row < rows; row++)
        kept[row] = row;
    return value_table(table_pick(table, kept, rows - 1));
}

Sheet *csv_sheet_read(Input *input, char *(*respell)(const char *cell), GError **error) {
    Dialect dialect = find_dialect(input_head(input));
    if (!dialect.heading_line) {
        fail(error, "%s has no row of headings; add one that names the columns", input->name);
        return NULL;
    }
    for (size_t line = 1; line < dialect.heading_line; line++)
        input_line(input, &(Slice){0});
    g_autoptr(Sheet) sheet = sheet_new(input);
    sheet->commas_likely = dialect.separator == ';';
    g_auto(Fields) fields;
    fields_init(&fields, dialect.separator);
    while (fields_next(&fields, input)) {
        Place place = {input->name, .line = (int)fields.line};
        if (!check_encoding(&fields, place, error) ||
            !(sheet->columns->len ? add_row(sheet, &fields, respell, place, error)
                                  : add_headings(sheet, &fields, error)))
            return NULL;
    }
    if (!fields.unclosed)
        return g_steal_pointer(&sheet);
    fail_at(error, (Place){input->name, .line = (int)fields.line}, "a quote in this row is never closed");
    return NULL;
}

static Value *read_table(Input *input, const Value *options, GError **error) {
    g_autoptr(Sheet) sheet = csv_sheet_read(input, NULL, error);
    g_autoptr(Value) table = sheet ? sheet_to_table(sheet, options, error) : NULL;
    return table ? without_total(table, input) : NULL;
}

/* The start of a script, or of HTML or XML; a comment, directive or block of C; or the rule under a Markdown
 * table's headings. */
static bool looks_like_code(const char *head) {
    return text_matches(
        "\\A\\s*<(?i:!doctype |!--|\\?xml |(html|head|body|meta|svg|table|div|p|h1)[\\s>])|"
        "\\A#!/|\\A/\\* |^#include [<\"]|^#pragma |^\\| *:?---+:? *\\||^[^\"\\n]*\\) \\{\\n[^\"]*?^\\}$",
        head);
}

/* Code and prose have commas and semicolons too, but far more of their lines lie outside any table. */
static bool recognise_csv(const char *head) {
    Dialect dialect = find_dialect(head);
    return dialect.rows && dialect.agreeing * 2 >= dialect.rows &&
           dialect.titles <= dialect.agreeing + USUAL_TITLES && !looks_like_code(head);
}

static bool recognise_tsv(const char *head) {
    return find_dialect(head).separator == '\t' && recognise_csv(head);
}

const Reader reader_csv = {"csv", "rows under headings, with commas, semicolons or bars between fields",
                           recognise_csv, .read = read_table};
const Reader reader_tsv = {"tsv", "the same with tabs", recognise_tsv, .read = read_table};
