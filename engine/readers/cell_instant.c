/* Dates as ISO 8601 and spreadsheets write them: 2026-03-01T12:00:05.5+01:00, 1.3.2026 12:00, 3/1/26 1:00 PM,
 * 1 Mar 2026 and March 1, 2026; and as access logs do: 01/Mar/2026:12:00:05 +0100. */
#include "readers/cell.h"

#include <math.h>
#include <string.h>

enum { JULIAN_DAY_OF_1970 = 719163, DAY_S = 86400 };

typedef struct {
    int number, digits; /* no digits: the name of a month */
} Part;

static bool take_number(const char **text, Part *part) {
    *part = (Part){0};
    for (; g_ascii_isdigit(**text) && part->digits < 4; ++*text, part->digits++)
        part->number = part->number * 10 + (**text - '0');
    return part->digits > 0;
}

static bool take_month(const char **text, Part *part) {
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    size_t length = 0;
    while (g_ascii_isalpha((*text)[length]))
        length++;
    for (size_t i = 0; length >= 3 && i < G_N_ELEMENTS(months); i++) {
        if (g_ascii_strncasecmp(*text, months[i], length) == 0) {
            *part = (Part){.number = (int)i + 1};
            *text += length;
            return true;
        }
    }
    return false;
}

static double day_start_s(Part year, Part month, Part day) {
    int full_year = year.digits == 2 ? year.number + (year.number < 69 ? 2000 : 1900) : year.number;
    if ((year.digits != 2 && year.digits != 4) || !day.digits || day.number > 31 ||
        !g_date_valid_dmy(day.number, month.number, full_year))
        return NAN;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, day.number, month.number, full_year);
    return ((double)g_date_get_julian(&date) - JULIAN_DAY_OF_1970) * DAY_S;
}

static bool take_date(const char **text, double under[CONVENTIONS]) {
    Part parts[3];
    char separator = 0;
    for (size_t i = 0; i < 3; i++) {
        size_t gap = i ? strspn(*text, "-/., ") : 0;
        separator = **text;
        *text += gap;
        if ((i && !gap) || !(take_number(text, &parts[i]) || take_month(text, &parts[i])))
            return false;
    }
    bool named = !parts[0].digits || !parts[1].digits, year_first = parts[0].digits == 4;
    /* 1.2.10 is a version. */
    if (!named && (!strchr("-/.", separator) || (separator != '/' && !year_first && parts[2].digits != 4)))
        return false;
    double dmy =
        year_first ? day_start_s(parts[0], parts[1], parts[2]) : day_start_s(parts[2], parts[1], parts[0]);
    double mdy = year_first || separator == '.' ? dmy : day_start_s(parts[2], parts[0], parts[1]);
    under[DAY_FIRST] = named ? fmax(dmy, mdy) : dmy;
    under[MONTH_FIRST] = named ? fmax(dmy, mdy) : mdy;
    return true;
}

static bool take_word(const char **text, const char *word) {
    const char *start = *text + (**text == ' ');
    bool found = (*start | 0x20) == (*word | 0x20) && g_ascii_strncasecmp(start, word, strlen(word)) == 0;
    *text = found ? start + strlen(word) : *text;
    return found;
}

/* Seconds since midnight, or NaN. */
static double take_time(const char **text) {
    Part hour, minute, second = {0};
    if (!take_number(text, &hour) || !take_word(text, ":") || !take_number(text, &minute) ||
        (take_word(text, ":") && !take_number(text, &second)))
        return NAN;
    double fraction = 0, scale = 1;
    if (**text == '.' || **text == ',')
        for (++*text; g_ascii_isdigit(**text); ++*text)
            fraction += (**text - '0') / (scale *= 10);
    bool afternoon = take_word(text, "pm");
    if ((afternoon || take_word(text, "am")) && hour.number <= 12)
        hour.number = hour.number % 12 + 12 * afternoon;
    if (hour.number > 24 || minute.number > 59 || second.number > 60)
        return NAN;
    return hour.number * 3600 + minute.number * 60 + second.number + fraction;
}

/* Seconds ahead of UTC, or NaN. */
static double take_zone(const char **text) {
    if (take_word(text, "z") || take_word(text, "utc") || take_word(text, "gmt") || !**text)
        return 0;
    int sign = take_word(text, "+") ? 1 : take_word(text, "-") ? -1 : 0;
    Part hours, minutes = {0};
    if (!sign || !take_number(text, &hours) || (take_word(text, ":") && !take_number(text, &minutes)))
        return NAN;
    int hhmm = hours.digits == 4 ? hours.number : hours.number * 100 + minutes.number;
    int offset_min = hhmm / 100 * 60 + hhmm % 100;
    return sign * offset_min * 60.0;
}

bool instant_parse(const char *text, double under[CONVENTIONS], bool *is_local) {
    if (!take_date(&text, under))
        return false;
    double time_s = 0;
    *is_local = true;
    if (*text) {
        text += strspn(text, "Tt,: ");
        time_s = take_time(&text);
        *is_local = !*text;
        time_s -= take_zone(&text);
    }
    under[DAY_FIRST] += time_s;
    under[MONTH_FIRST] += time_s;
    return !*text && !(isnan(under[DAY_FIRST]) && isnan(under[MONTH_FIRST]));
}
