/* The CSV that a Grafana panel's inspector saves: a column Time and one for each series, or Series, Time and
 * Value. With "Formatted data" a cell is as the panel shows it, and otherwise Time counts milliseconds since
 * 1970. */
#include "base/text.h"
#include "readers/cell.h"
#include "readers/csv_sheet.h"
#include "readers/reader.h"

/* The words of Grafana's units that other files do not share, and a power of ten. Its "b" is always a bit. */
static const struct {
    const char *theirs, *ours;
    int power;
} words[] = {{"b", "bit", 0},     {"Kb", "kbit", 0}, {"kb", "kbit", 0},   {"Mb", "Mbit", 0},
             {"Gb", "Gbit", 0},   {"Tb", "Tbit", 0}, {"Kib", "Kibit", 0}, {"Mib", "Mibit", 0},
             {"Gib", "Gibit", 0}, {"KB", "kB", 0},   {"io", "", 0},       {"rd", "", 0},
             {"wr", "", 0},       {"c", "", 0},      {"evt", "", 0},      {"msg", "", 0},
             {"rec", "", 0},      {"rows", "", 0},   {"p", "", 0},        {"kp", "", 3},
             {"Kp", "", 3},       {"Mp", "", 6}};

/* Adds to *POWER. */
static char *usual_unit(const char *unit, int *power) {
    const char *below = strchrnul(unit, '/');
    g_autofree char *above = g_strndup(unit, below - unit);
    below = g_str_equal(below, "/m") ? "/min" : below;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (g_str_equal(above, words[i].theirs) && (*words[i].ours || *below)) {
            *power += words[i].power;
            return g_strconcat(words[i].ours, below, NULL);
        }
    }
    return g_strconcat(above, below, NULL);
}

/* Takes the word for thousands or millions from "1.2 K" or "1.2K req/s", and gives its power of ten. */
static int take_multiple(const char **unit) {
    static const struct {
        const char *word;
        int power;
        bool needs_unit; /* alone, a B is a byte */
    } multiples[] = {{"K", 3, false}, {"Mil", 6, false}, {"Bil", 9, false}, {"Tri", 12, false},
                     {"M", 6, true},  {"B", 9, true},    {"T", 12, true}};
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
    g_autofree char *usual = usual_unit(unit, &power);
    if (!power && g_str_equal(usual, unit))
        return NULL;
    g_autofree char *numeral = g_strchomp(g_strndup(text, cell.unit - text));
    return g_strdup_printf("%se%d%s%s", numeral, power, *usual ? " " : "", usual);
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
#define JOINED HEADING("Time") ".*\\n"
#define IN_ROWS HEADING("Series") HEADING("Time") ".*\\n.*?[,;\\t]"
#define INSTANT "\"?([1-4]\\d{12}\"?[,;\\t]|\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:)"

/* Anyone may call a column Time, so its first cell must be a date, or milliseconds of this century. */
static bool recognise_grafana(const char *head) {
    return text_matches("\\A(.*\\n){0,8}?(" JOINED "|" IN_ROWS ")" INSTANT, head);
}

const Reader reader_grafana = {"grafana", "the CSV that a Grafana panel saves", recognise_grafana,
                               .read = read_grafana};
