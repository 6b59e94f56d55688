/* The CSV that a Grafana panel's inspector saves: a column Time and one for each series, or Series, Time and
 * Value. With "Formatted data" a cell is as the panel shows it, and otherwise Time counts milliseconds since
 * 1970. */
#include "readers/cell.h"
#include "readers/csv_sheet.h"
#include "readers/reader.h"

/* The spellings of Grafana's that other files do not share. Its "b" is always a bit. */
static const char *usual_unit(const char *unit) {
    static const char *const units[][2] = {
        {"b/s", "bit/s"}, {"Kb/s", "kbit/s"}, {"kb/s", "kbit/s"}, {"Mb/s", "Mbit/s"}, {"Gb/s", "Gbit/s"},
        {"KB", "kB"},     {"KB/s", "kB/s"},   {"io/s", "/s"},     {"rd/s", "/s"},     {"wr/s", "/s"},
        {"p/s", "/s"},    {"c/s", "/s"},      {"req/m", "/min"},  {"ops/m", "/min"}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_str_equal(unit, units[i][0]))
            return units[i][1];
    return unit;
}

/* Takes the word for thousands or millions from "1.2 K" or "1.2K req/s", and gives its power of ten. */
static int take_multiple(const char **unit) {
    static const struct {
        const char *word;
        int power;
        bool needs_unit; /* alone, a B is a byte */
    } multiples[] = {{"K", 3, false},    {"Mil", 6, false}, {"Bil", 9, false},
                     {"Tri", 12, false}, {"M", 6, true},    {"B", 9, true}};
    size_t length = strcspn(*unit, " ");
    for (size_t i = 0; i < G_N_ELEMENTS(multiples); i++) {
        if (length == strlen(multiples[i].word) && g_str_has_prefix(*unit, multiples[i].word) &&
            ((*unit)[length] || !multiples[i].needs_unit)) {
            *unit += length + strspn(*unit + length, " ");
            return multiples[i].power;
        }
    }
    return 0;
}

static char *respell(const char *text) {
    if (g_str_equal(text, "undefined") || g_str_equal(text, "No data"))
        return g_strdup("");
    Cell cell = cell_parse(text);
    if (cell.type != CELL_NUMBER || !*cell.unit)
        return NULL;
    const char *unit = cell.unit;
    int power = take_multiple(&unit);
    if (!power && usual_unit(unit) == unit)
        return NULL;
    g_autofree char *numeral = g_strchomp(g_strndup(text, cell.unit - text));
    return g_strdup_printf("%se%d%s%s", numeral, power, *unit ? " " : "", usual_unit(unit));
}

static Value *read_grafana(Input *input, const Value *options, GError **error) {
    g_autoptr(Sheet) sheet = csv_sheet_read(input, respell, error);
    if (!sheet)
        return NULL;
    g_autoptr(Value) types = value_record();
    value_set(types, "time", value_text("instant"));
    if (g_str_equal(((SheetColumn *)sheet->columns->pdata[0])->heading, "Series"))
        value_set(types, "series", value_text("text"));
    return sheet_to_typed_table(sheet, types, options, error);
}

#define HEADING(word) " *\"?" word "\"? *[,;\\t]"

/* Anyone may call a column Time, so its first cell must be a date, or milliseconds of this century. */
static bool recognise_grafana(const char *head) {
    return g_regex_match_simple("\\A(.*\\n){0,8}?(" HEADING("Time") ".*\\n|" HEADING("Series") HEADING(
                                    "Time") ".*\\n.*?[,;\\t])"
                                            "\"?([1-4]\\d{12}\"?[,;\\t]|\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:)",
                                head, G_REGEX_RAW, 0);
}

const Reader reader_grafana = {"grafana", "the CSV that a Grafana panel saves", recognise_grafana,
                               .read = read_grafana};
