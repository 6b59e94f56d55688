#include "readers/monitor_clock.h"

#include "readers/cell.h"

#include <math.h>

enum { HOUR_S = 3600, DAY_S = 24 * HOUR_S };

static bool is_time_of_day(const char *word) {
    for (size_t i = 0; i < strlen("00:00:00"); i++)
        if (i % 3 == 2 ? word[i] != ':' && word[i] != '.' : !g_ascii_isdigit(word[i]))
            return false;
    return !word[strlen("00:00:00")];
}

static int two_digits(const char *text) {
    return g_ascii_digit_value(text[0]) * 10 + g_ascii_digit_value(text[1]);
}

double sysstat_take_time(GPtrArray *words) {
    if (!words->len || !is_time_of_day(words->pdata[0]))
        return NAN;
    const char *time = g_ptr_array_steal_index(words, 0), *half = words->len ? words->pdata[0] : "";
    int hour = two_digits(time);
    bool afternoon = g_ascii_strcasecmp(half, "pm") == 0;
    if (afternoon || g_ascii_strcasecmp(half, "am") == 0) {
        hour = hour % 12 + 12 * afternoon;
        g_ptr_array_remove_index(words, 0);
    }
    return hour * HOUR_S + two_digits(time + 3) * 60 + two_digits(time + 6);
}

double sysstat_date(const char *date, bool twelve_hours, const Value *options, bool *guessed) {
    Cell cell = cell_parse(date);
    if (cell.type != CELL_INSTANT)
        return NAN;
    if (!islessgreater(cell.under[DAY_FIRST], cell.under[MONTH_FIRST]))
        return fmax(cell.under[DAY_FIRST], cell.under[MONTH_FIRST]);
    const char *order = value_get_text(options, "dates");
    *guessed |= !order;
    /* The C locale writes 03/11/22, and en_US 03/11/2022 with AM and PM. Most others put the day first. */
    bool month_first = order ? g_str_equal(order, "mdy") : twelve_hours || strlen(date) == strlen("03/11/22");
    return cell.under[month_first ? MONTH_FIRST : DAY_FIRST];
}

char *sysstat_clock_advance(SysstatClock *clock, double time_of_day_s) {
    /* The end of summer time sets a clock back by one hour. */
    if (time_of_day_s < clock->last_s - HOUR_S)
        clock->midnight_s += DAY_S;
    clock->last_s = time_of_day_s;
    g_autoptr(GDateTime) time =
        isnan(clock->midnight_s) ? NULL
                                 : g_date_time_new_from_unix_utc((gint64)(clock->midnight_s + time_of_day_s));
    return time ? g_date_time_format(time, "%F %T") : NULL;
}
