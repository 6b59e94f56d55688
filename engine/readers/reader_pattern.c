/* Any lines, by the option `pattern`: a row for each that matches, and a column for each named group. */
#include "readers/log_privacy.h"
#include "readers/reader.h"
#include "readers/sheet.h"
#include "readers/slice.h"

/* GLib cannot list the names of groups, so they are sought in the pattern and confirmed. */
static bool add_columns(Sheet *sheet, const GRegex *pattern, GError **error) {
    g_autoptr(GRegex) opening = g_regex_new("\\(\\?P?[<'](\\w+)[>']", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(opening, g_regex_get_pattern(pattern), 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (g_regex_get_string_number(pattern, name) > 0 && !sheet_add_column(sheet, name, error))
            return false;
    }
    return sheet->columns->len ||
           fail(error, "a pattern needs a named group for each column, as in took (?<latency>\\S+)");
}

static void set_cells(const Sheet *sheet, const GMatchInfo *match) {
    for (size_t i = 0; i < sheet->columns->len; i++) {
        SheetColumn *column = sheet->columns->pdata[i];
        g_autofree char *text = g_match_info_fetch_named(match, column->heading);
        if (text)
            sheet_set_text(sheet, column, g_strstrip(text));
    }
}

static bool add_rows(Sheet *sheet, const GRegex *pattern, GError **error) {
    Input *input = sheet->input;
    for (Slice line; input_line(input, &line);) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!slice_trim(line).length)
            continue;
        if (!g_utf8_validate_len(line.start, line.length, NULL) ||
            !g_regex_match(pattern, line.start, 0, &match))
            log_reject(input, line);
        else if (sheet_add_row(sheet, input->line, error))
            set_cells(sheet, match);
        else
            return false;
    }
    return sheet->lines->len ||
           fail(error, "no line of %s matches the pattern; correct it, or give the file's encoding",
                input->name);
}

static Value *read_matches(Input *input, const Value *options, GError **error) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(GRegex) pattern = g_regex_new(value_get_text(options, "pattern") ?: "",
                                            G_REGEX_OPTIMIZE | G_REGEX_NEWLINE_LF, 0, &failure);
    if (!pattern) {
        fail(error, "the pattern is no regular expression: %s", failure->message);
        return NULL;
    }
    g_autoptr(Sheet) sheet = sheet_new(input);
    return add_columns(sheet, pattern, error) && add_rows(sheet, pattern, error)
               ? sheet_to_table(sheet, options, error)
               : NULL;
}

static bool recognise(G_GNUC_UNUSED const char *head) {
    return false;
}

const Reader reader_pattern = {"pattern", "lines that match the option pattern", recognise,
                               .read = read_matches};
