/* A column has the type of most of its cells, and any other cell in it is an error: were it to become text
 * instead, one slip would silently turn a measurement into a list of words. */
#include "readers/sheet_survey.h"

#include "base/text.h"

#include <math.h>

typedef struct {
    WrittenUnit of_column; /* from the heading or from `columns` */
    const char *last_text; /* cells tend to repeat their unit */
    WrittenUnit last;
    bool last_is_unit;
    size_t first_bare, first_united; /* rows with a number that has no unit, and with one that has */
    size_t misfit;                   /* the first row whose unit does not suit */
    gunichar currency;               /* the first that a cell has */
    size_t foreign;                  /* the first row with another */
    size_t counts[CELL_TYPES], firsts[CELL_TYPES];
} Tally;

bool survey_fail_at(const Survey *survey, size_t row, GError **error, const char *format, ...) {
    const char *cursor = survey->source->cells->str, *text = NULL;
    double number = 0;
    for (size_t i = 0; i <= row; i++)
        text = sheet_next_cell(survey->source, &cursor, &number);
    g_autofree char *shown =
        text ? g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), 60)) : g_strdup_printf("%g", number);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *rest = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Place place = {survey->sheet->input->name, .line = (int)g_array_index(survey->sheet->lines, size_t, row)};
    return fail_at(error, place, "\"%s\" in the column %s %s", shown, survey->name, rest);
}

/* Takes a number to base units. One with words after it that are no unit is text. */
static void apply_unit(Survey *survey, Tally *tally, Cell *cell, size_t row) {
    double factor = tally->of_column.factor ?: 1;
    if (*cell->unit) {
        if (g_strcmp0(cell->unit, tally->last_text) != 0)
            tally->last_is_unit = written_unit_parse(tally->last_text = cell->unit, &tally->last, NULL);
        if (!tally->last_is_unit && !unit_is_ambiguous(cell->unit)) {
            cell->type = CELL_TEXT;
            return;
        }
        if (tally->first_united == NO_ROW && !tally->of_column.factor)
            survey->unit = tally->last.unit;
        if (!tally->last_is_unit || !unit_same_dimension(survey->unit, tally->last.unit))
            tally->misfit = MIN(tally->misfit, row);
        tally->first_united = MIN(tally->first_united, row);
        factor = tally->last.factor;
    } else if (cell->under[POINT] != 0) {
        tally->first_bare = MIN(tally->first_bare, row);
    }
    tally->currency = tally->currency ?: cell->currency;
    if (cell->currency && cell->currency != tally->currency)
        tally->foreign = MIN(tally->foreign, row);
    cell->under[POINT] *= factor;
    cell->under[COMMA] *= factor;
}

static void note_conventions(Survey *survey, const Cell *cell, size_t row) {
    for (int convention = 0; convention < CONVENTIONS; convention++) {
        survey->under[convention][row] = cell->under[convention];
        if (cell->type != CELL_GAP && isnan(cell->under[convention]))
            survey->breaks[convention] = MIN(survey->breaks[convention], row);
    }
    if (islessgreater(cell->under[0], cell->under[1]))
        survey->ambiguous = MIN(survey->ambiguous, row);
}

/* Stops once most cells are text. */
static void tally_cells(Survey *survey, Tally *tally) {
    const char *cursor = survey->source->cells->str;
    size_t rows = survey->sheet->lines->len;
    for (size_t row = 0; row < rows; row++) {
        double number = 0;
        const char *text = sheet_next_cell(survey->source, &cursor, &number);
        Cell cell = text ? cell_parse(text) : (Cell){CELL_NUMBER, {number, number}, .unit = ""};
        if (cell.type == CELL_NUMBER && survey->type == CELL_INSTANT && !*cell.unit)
            cell = cell_of_epoch(isnan(cell.under[POINT]) ? cell.under[COMMA] : cell.under[POINT]);
        if (cell.type == CELL_NUMBER)
            apply_unit(survey, tally, &cell, row);
        if (!tally->counts[cell.type]++)
            tally->firsts[cell.type] = row;
        survey->is_local[row] = cell.is_local;
        note_conventions(survey, &cell, row);
        if (tally->counts[CELL_TEXT] > rows / 2)
            return;
    }
}

static bool check_cells(const Survey *survey, const Tally *tally, GError **error) {
    static const char *const wanted[] = {
        [CELL_NUMBER] = "a number", [CELL_INSTANT] = "a date", [CELL_TRUTH] = "true or false"};
    size_t bad = NO_ROW;
    for (CellType type = CELL_NUMBER; type < CELL_TYPES; type++)
        if (type != survey->type && tally->counts[type])
            bad = MIN(bad, tally->firsts[type]);
    if (bad != NO_ROW)
        return survey_fail_at(survey, bad, error,
                              "is not %s; correct it, empty it, or give columns: {%s: text}",
                              wanted[survey->type], survey->name);
    if (tally->misfit != NO_ROW)
        return survey_fail_at(survey, tally->misfit, error,
                              "has a unit that is ambiguous or unlike the column's; write one such as ms, kB "
                              "or KiB, or give columns: {%s: text}",
                              survey->name);
    if (tally->foreign != NO_ROW)
        return survey_fail_at(
            survey, tally->foreign, error,
            "is in another currency than the cells above; convert it, or give columns: {%s: text}",
            survey->name);
    if (tally->first_bare != NO_ROW && tally->first_united != NO_ROW && !tally->of_column.factor)
        return survey_fail_at(survey, tally->first_bare, error,
                              "lacks the unit that other cells have; add it, or give columns: {%s: UNIT}",
                              survey->name);
    return true;
}

/* Leaves the type CELL_GAP if the cells are to decide. */
static bool declare(Survey *survey, const char *declared, WrittenUnit *unit, GError **error) {
    static const char *const types[] = {
        [CELL_NUMBER] = "number", [CELL_INSTANT] = "instant", [CELL_TRUTH] = "truth", [CELL_TEXT] = "text"};
    g_autoptr(GError) doubt = NULL;
    g_free(heading_parse(survey->source->heading, unit, &doubt));
    if (!declared) {
        survey->type = unit->factor ? CELL_NUMBER : g_str_equal(survey->name, "label") ? CELL_TEXT : CELL_GAP;
        return !doubt || fail(error, "in the heading \"%s\", %s, or give columns: {%s: UNIT}",
                              survey->source->heading, doubt->message, survey->name);
    }
    for (survey->type = CELL_TEXT; survey->type > CELL_GAP; survey->type--)
        if (g_str_equal(declared, types[survey->type]))
            return true;
    survey->type = CELL_NUMBER;
    if (written_unit_parse(declared, unit, error))
        return true;
    g_prefix_error(error, "columns gives %s a unit, or number, text, instant or truth: ", survey->name);
    return false;
}

static CellType commonest_type(const Tally *tally) {
    CellType commonest = CELL_NUMBER;
    for (CellType type = CELL_NUMBER; type < CELL_TYPES; type++)
        commonest = tally->counts[type] > tally->counts[commonest] ? type : commonest;
    return commonest;
}

/* A spreadsheet counts days, and these are its numbers for 1 January of 1970 and of 2100. */
enum { SERIAL_OF_1970 = 25569, SERIAL_OF_2100 = 73051, DAY_S = 86400 };

static bool holds_serials(const Survey *survey) {
    size_t count = 0;
    for (size_t row = 0; row < survey->sheet->lines->len; row++) {
        double number = fmin(survey->under[POINT][row], survey->under[COMMA][row]);
        if (number < SERIAL_OF_1970 || number >= SERIAL_OF_2100)
            return false;
        count += !isnan(number);
    }
    return count > 0;
}

/* Only a column that was declared to hold instants is converted; a heading is too weak a sign. */
static void take_serials(Survey *survey, const char *declared) {
    if (!holds_serials(survey))
        return;
    if (declared && survey->type == CELL_INSTANT) {
        for (size_t row = 0; row < survey->sheet->lines->len; row++) {
            double days = fmin(survey->under[POINT][row], survey->under[COMMA][row]) - SERIAL_OF_1970;
            survey->under[POINT][row] = survey->under[COMMA][row] = round(days * DAY_S * 1000) / 1000;
            survey->is_local[row] = true;
        }
        input_remark(survey->sheet->input,
                     "The numbers in %s were read as a spreadsheet's dates, in days since 1900.",
                     survey->name);
    } else if (!declared && survey->type == CELL_NUMBER && unit_is_plain(survey->unit) &&
               text_matches("(^|_)(date|datetime|day|time|timestamp)(_|$)", survey->name)) {
        input_remark(survey->sheet->input,
                     "The numbers in %s look like a spreadsheet's dates; to read them so, give columns: {%s: "
                     "instant}.",
                     survey->name, survey->name);
    }
}

bool survey_take(Survey *survey, const char *declared, GError **error) {
    Tally tally = {.first_bare = NO_ROW, .first_united = NO_ROW, .misfit = NO_ROW, .foreign = NO_ROW};
    survey->breaks[0] = survey->breaks[1] = survey->ambiguous = NO_ROW;
    if (!declare(survey, declared, &tally.of_column, error))
        return false;
    if (survey->type == CELL_TEXT)
        return true;
    survey->unit = tally.of_column.unit;
    for (int convention = 0; convention < CONVENTIONS; convention++)
        survey->under[convention] = g_new(double, survey->sheet->lines->len);
    survey->is_local = g_new(bool, survey->sheet->lines->len);
    tally_cells(survey, &tally);
    if (survey->type == CELL_GAP)
        survey->type = commonest_type(&tally);
    if (survey->type == CELL_TEXT)
        return true;
    if (!check_cells(survey, &tally, error))
        return false;
    take_serials(survey, declared);
    return true;
}

void survey_clear(Survey *survey) {
    g_free(survey->name);
    g_free(survey->is_local);
    g_free(survey->under[0]);
    g_free(survey->under[1]);
}
