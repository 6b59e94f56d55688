#include "readers/cell.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { LONGEST_NUMERAL = 64, EXACT_DIGITS = 15 };

/* The first bytes, without ASCII's case bit, spare most comparisons. */
static bool is_among(const char *text, const char *const *words) {
    for (; *words; words++)
        if ((*text | 0x20) == (**words | 0x20) && g_ascii_strcasecmp(text, *words) == 0)
            return true;
    return false;
}

/* The length of the space at TEXT, breaking or not, or 0. */
static size_t space_at(const char *text) {
    if ((unsigned char)*text < 0x80)
        return *text == ' ';
    return g_str_has_prefix(text, "\u00A0") ? 2 : g_str_has_prefix(text, "\u202F") ? 3 : 0;
}

/* The length of the separator at TEXT, if exactly three digits follow it; otherwise 0. */
static size_t group_at(const char *text, char separator) {
    if (!*text)
        return 0;
    size_t length = *text == separator || *text == '\'' ? 1 : strncmp(text, "’", 3) == 0 ? 3 : space_at(text);
    return length && strspn(text + length, "0123456789") == 3 ? length : 0;
}

typedef struct {
    size_t digits;
    uint64_t whole; /* all its digits as an integer, while they are few */
} Numeral;

static inline size_t take_digits(Numeral *numeral, const char **text) {
    size_t count = 0;
    for (; g_ascii_isdigit(**text); ++*text, count++)
        numeral->whole = numeral->whole * 10 + (**text - '0');
    numeral->digits += count;
    return count;
}

/* The first COUNT digits in TEXT, as an integer, times ten to the EXPONENT. */
static double scale_digits(const char *text, size_t count, int exponent) {
    char plain[LONGEST_NUMERAL + sizeof "e-99999"];
    for (size_t length = 0; length < count; text++)
        if (g_ascii_isdigit(*text))
            plain[length++] = *text;
    g_snprintf(plain + count, sizeof plain - count, "e%d", exponent);
    return g_ascii_strtod(plain, NULL);
}

static int take_exponent(const char **text) {
    const char *e = *text;
    if ((*e != 'e' && *e != 'E') || !g_ascii_isdigit(e[1 + (e[1] == '-' || e[1] == '+')]))
        return 0;
    char *end;
    gint64 exponent = g_ascii_strtoll(e + 1, &end, 10);
    *text = end;
    return (int)CLAMP(exponent, -9999, 9999);
}

/* A numeral without a sign, whose decimal mark is MARK. NaN if TEXT starts with none. */
static double parse_numeral(const char *text, char mark, const char **end) {
    static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    Numeral numeral = {0};
    const char *start = text;
    bool may_group = *text != '0';
    size_t leading = take_digits(&numeral, &text), decimals = 0;
    for (size_t gap;
         may_group && leading && leading <= 3 && (gap = group_at(text, mark == '.' ? ',' : '.'));) {
        text += gap;
        take_digits(&numeral, &text);
    }
    if (*text == mark) {
        text++;
        decimals = take_digits(&numeral, &text);
    }
    int exponent = take_exponent(&text);
    *end = text;
    if (!numeral.digits || numeral.digits >= LONGEST_NUMERAL || *text == '.' || *text == ',')
        return NAN;
    /* Both operands are exact, so the quotient is rounded as strtod would round it (Clinger, 1990). */
    if (!exponent && numeral.digits <= EXACT_DIGITS)
        return (double)numeral.whole / powers[decimals];
    return scale_digits(start, numeral.digits, exponent - (int)decimals);
}

/* Passes a sign such as $ or €, and a space after it. */
static const char *take_currency(const char *text, Cell *cell) {
    gunichar sign = *text == '$'                  ? '$'
                    : (unsigned char)*text < 0x80 ? 0
                                                  : g_utf8_get_char_validated(text, -1);
    if (!sign || g_unichar_type(sign) != G_UNICODE_CURRENCY_SYMBOL)
        return text;
    cell->currency = sign;
    text = g_utf8_next_char(text);
    return text + space_at(text);
}

static bool parse_number(const char *text, Cell *cell) {
    size_t minus = *text == '-' ? 1 : strncmp(text, "−", 3) == 0 ? 3 : 0;
    text = take_currency(text + (minus ?: *text == '+'), cell);
    if (cell->currency && !minus && *text == '-')
        text += minus = 1;
    for (int convention = 0; convention < CONVENTIONS; convention++) {
        const char *end;
        double number = parse_numeral(text, convention == POINT ? '.' : ',', &end);
        cell->under[convention] = minus ? -number : number;
        if (!isnan(number))
            cell->unit = take_currency(end + space_at(end), cell);
        if (convention == POINT && !strpbrk(text, ".,")) {
            cell->under[COMMA] = cell->under[POINT];
            break;
        }
    }
    return cell->unit != NULL;
}

Cell cell_parse(const char *text) {
    static const char *const gaps[] = {"",    "-",    "--",  "–",    "—",    "na",
                                       "n/a", "#n/a", "nan", "null", "none", NULL};
    static const char *const truths[] = {"true", "false", NULL};
    static const char *const infinities[] = {"inf", "+inf", "-inf", "infinity", "-infinity", NULL};
    Cell cell = {CELL_NUMBER, .under = {NAN, NAN}};
    bool is_number = parse_number(text, &cell);
    if (is_number && !*cell.unit)
        return cell;
    Cell instant = {.type = CELL_INSTANT};
    if (instant_parse(text, instant.under, &instant.is_local))
        return instant;
    if (is_number)
        return cell;
    if (is_among(text, infinities))
        return (Cell){CELL_NUMBER, {g_ascii_strtod(text, NULL), g_ascii_strtod(text, NULL)}, .unit = ""};
    if (is_among(text, truths))
        return (Cell){CELL_TRUTH, .under = {g_ascii_tolower(*text) == 't', g_ascii_tolower(*text) == 't'}};
    return (Cell){is_among(text, gaps) ? CELL_GAP : CELL_TEXT, .under = {NAN, NAN}};
}

/* Since 1973, each of seconds, milliseconds, microseconds and nanoseconds has had its own range. */
Cell cell_of_epoch(double count) {
    while (isfinite(count) && fabs(count) >= 1e11)
        count /= 1000;
    return (Cell){CELL_INSTANT, .under = {count, count}};
}
