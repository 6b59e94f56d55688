/* Makes a table of a sheet. Whether 1,234 is above a thousand, and 01/02/2026 in January, is settled by an
 * option, else by the column's other cells, else by the other columns. Failing those, it is an error. */
#include "model/table.h"
#include "readers/local_time.h"
#include "readers/sheet_survey.h"

#include <math.h>

enum { UNSETTLED = -1 };

static const struct {
    const char *option, *choices[CONVENTIONS];
} questions[CELL_TYPES] = {
    [CELL_NUMBER] = {"decimal", {"point", "comma"}}, [CELL_INSTANT] = {"dates", {"dmy", "mdy"}}};

static Survey *survey_at(const GArray *surveys, size_t index) {
    return &g_array_index(surveys, Survey, index);
}

/* The one convention that the columns of TYPE keep, among COUNT from FIRST. */
static int evident_convention(const Survey *first, size_t count, CellType type) {
    bool broken[CONVENTIONS] = {0};
    for (const Survey *survey = first; survey < first + count; survey++)
        for (int convention = 0; survey->type == type && convention < CONVENTIONS; convention++)
            broken[convention] |= survey->breaks[convention] != NO_ROW;
    return broken[0] == broken[1] ? UNSETTLED : broken[0];
}

static bool has_comma(const Survey *survey) {
    const char *cursor = survey->source->cells->str;
    for (size_t row = 0; row < survey->source->length; row++)
        if (strchr(sheet_next_cell(survey->source, &cursor, &(double){0}) ?: "", ','))
            return true;
    return false;
}

static int choose_convention(const Survey *survey, const GArray *all, const Value *options) {
    const char *chosen = value_get_text(options, questions[survey->type].option);
    if (chosen)
        return g_str_equal(chosen, questions[survey->type].choices[1]);
    if (survey->breaks[0] != NO_ROW || survey->breaks[1] != NO_ROW || survey->ambiguous == NO_ROW)
        return survey->breaks[0] < survey->breaks[1];
    int evident = evident_convention(survey_at(all, 0), all->len, survey->type);
    bool plain = survey->type == CELL_NUMBER && !survey->sheet->commas_likely && !has_comma(survey);
    return evident == UNSETTLED && plain ? POINT : evident;
}

static bool apply_zone(const Survey *survey, double *seconds, const Value *options, GError **error) {
    g_autoptr(GTimeZone) zone = zone_of_options(options, error);
    bool shifts = zone && !g_str_equal(g_time_zone_get_identifier(zone), "UTC");
    for (size_t row = 0; shifts && row < survey->sheet->lines->len; row++) {
        const char *trouble = survey->is_local[row] ? zone_resolve(zone, &seconds[row]) : NULL;
        if (trouble)
            return survey_fail_at(survey, row, error, "%s", trouble);
    }
    return zone != NULL;
}

static Column *number_column(const Survey *survey, const GArray *all, const Value *options, GError **error) {
    int convention = choose_convention(survey, all, options);
    const char *option = questions[survey->type].option, *const *choices = questions[survey->type].choices;
    if (convention == UNSETTLED) {
        survey_fail_at(survey, survey->ambiguous, error, "can be read in two ways; give %s=%s or %s=%s",
                       option, choices[0], option, choices[1]);
        return NULL;
    }
    if (survey->breaks[convention] != NO_ROW) {
        survey_fail_at(survey, survey->breaks[convention], error,
                       "cannot be read with %s=%s; write all of its cells in one way", option,
                       choices[convention]);
        return NULL;
    }
    bool instants = survey->type == CELL_INSTANT;
    if (instants && !apply_zone(survey, survey->under[convention], options, error))
        return NULL;
    Column *column =
        column_new(instants ? COLUMN_INSTANTS : COLUMN_NUMBERS, instants ? UNIT_NONE : survey->unit);
    size_t rows = survey->sheet->lines->len;
    if (rows)
        memcpy(column_extend(column, rows), survey->under[convention], rows * sizeof(double));
    return column;
}

static Column *truth_column(const Survey *survey) {
    g_autoptr(Value) yes = value_truth(VERDICT_HOLDS, NULL);
    g_autoptr(Value) no = value_truth(VERDICT_FAILS, NULL);
    g_autoptr(Value) gap = value_unavailable(CAUSE_UNMEASURED, "this row has no %s", survey->name);
    Column *column = column_new(COLUMN_CELLS, UNIT_NONE);
    for (size_t row = 0; row < survey->sheet->lines->len; row++)
        column_add(column, value_ref(isnan(survey->under[0][row]) ? gap : survey->under[0][row] ? yes : no));
    return column;
}

static Column *text_column(const Survey *survey) {
    Column *column = column_new(COLUMN_TEXTS, UNIT_NONE);
    const char *cursor = survey->source->cells->str;
    for (size_t row = 0; row < survey->sheet->lines->len; row++) {
        double number = 0;
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        const char *text = sheet_next_cell(survey->source, &cursor, &number);
        column_add_text(column, text ?: g_ascii_formatd(digits, sizeof digits, "%.16g", number));
    }
    return column;
}

/* COUNTS has the last number that each stem was given. */
static char *distinct_name(const Table *table, const char *heading, GHashTable *counts) {
    char *stem = heading_parse(heading, &(WrittenUnit){0}, NULL);
    char *name = *stem ? g_strdup(stem) : g_strdup_printf("column_%zu", table_width(table) + 1);
    size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, stem)) ?: 1;
    while (table_find(table, name, NULL)) {
        g_free(name);
        name = g_strdup_printf("%s_%zu", stem, ++count);
    }
    g_hash_table_insert(counts, stem, GSIZE_TO_POINTER(count));
    return name;
}

/* The option `columns` by the names of TABLE, since an author may also give a heading as the file has it. */
static Value *declarations(const Table *table, const Value *options, GError **error) {
    g_autoptr(Value) declared = value_record();
    const Value *columns = value_get(options, "columns");
    for (size_t i = 0; i < value_field_count(columns); i++) {
        g_autofree char *name = heading_parse(value_field(columns, i)->name, &(WrittenUnit){0}, NULL);
        if (!table_find(table, name, error))
            return NULL;
        value_set(declared, name, value_ref(value_field(columns, i)->value));
    }
    return g_steal_pointer(&declared);
}

Value *sheet_to_table(const Sheet *sheet, const Value *options, GError **error) {
    g_autoptr(Table) table = table_new();
    g_autoptr(GArray) surveys = g_array_new(FALSE, FALSE, sizeof(Survey));
    g_array_set_clear_func(surveys, (GDestroyNotify)survey_clear);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < sheet->columns->len; i++) {
        const SheetColumn *source = sheet->columns->pdata[i];
        Survey survey = {sheet, source, .name = distinct_name(table, source->heading, counts)};
        g_array_append_val(surveys, survey);
        table_set(table, survey.name, column_new(COLUMN_CELLS, UNIT_NONE));
    }
    g_autoptr(Value) declared = declarations(table, options, error);
    if (!declared)
        return NULL;
    for (size_t i = 0; i < surveys->len; i++)
        if (!survey_take(survey_at(surveys, i), value_get_text(declared, table_name(table, i)), error))
            return NULL;
    for (size_t i = 0; i < surveys->len; i++) {
        const Survey *survey = survey_at(surveys, i);
        Column *column = survey->type == CELL_TEXT    ? text_column(survey)
                         : survey->type == CELL_TRUTH ? truth_column(survey)
                                                      : number_column(survey, surveys, options, error);
        if (!column)
            return NULL;
        table_set(table, survey->name, column);
    }
    return value_table(g_steal_pointer(&table));
}
