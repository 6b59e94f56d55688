#include "draw/chart_ticks.h"

#include "model/format.h"

#include <math.h>
#include <string.h>

enum { MOST_TICKS = 40, MINUTE = 60, HOUR = 3600, DAY = 86400, WEEK = 7 * DAY, MONTH = 30 * DAY };

void ticks_add(Axis *axis, double at, char *text) {
    g_array_append_vals(axis->ticks, &(Tick){at, text}, 1);
}

double round_step(double least) {
    double power = pow(10, floor(log10(least)));
    double digit = least / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

double clock_step_s(double least_s) {
    static const int steps_s[] = {1,        2,        5,         10,  15,      30,   60,
                                  120,      300,      600,       900, 1800,    HOUR, 2 * HOUR,
                                  3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, WEEK, 2 * WEEK};
    if (least_s <= 0.5)
        return round_step(least_s);
    for (size_t i = 0; i < G_N_ELEMENTS(steps_s); i++)
        if (steps_s[i] >= least_s)
            return steps_s[i];
    return DAY * round_step(least_s / DAY);
}

static char *number_text(double number, double step) {
    if (number == 0 || fabs(number) >= 1e15 || step < 1e-9)
        return g_strdup_printf("%.10g", number + 0.0);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.*f", (int)fmax(0, ceil(-log10(step) - 1e-9)), number);
    for (gssize at = (gssize)strcspn(text->str, ".") - 3; at > (number < 0); at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

void ticks_of_quantities(Axis *axis, int parts) {
    /* Half the largest value, so that a range of 1.2 s is counted in ms, and not in tenths. */
    Scale scale = unit_scale(axis->unit, fmax(fabs(axis->low), fabs(axis->high)) / 2);
    double step = round_step((axis->high - axis->low) / parts / scale.factor);
    if (!axis->fractional && scale.factor == 1)
        step = fmax(step, 1);
    double first = ceil(axis->low / scale.factor / step);
    for (int i = 0; i < MOST_TICKS && (first + i) * step * scale.factor <= axis->high; i++)
        ticks_add(axis, (first + i) * step * scale.factor, number_text((first + i) * step, step));
    axis->note =
        g_strconcat(*scale.name == '/' ? "1" : "", scale.name, axis->logarithmic && *scale.name ? ", " : "",
                    axis->logarithmic ? "log scale" : "", NULL);
}

/* The Nth of 1, 2, 5, 10, 20 and so on, or of the powers of two. */
static double nth_round(double n, bool binary) {
    static const int digits[] = {1, 2, 5};
    double decade = floor(n / 3);
    return binary ? exp2(n) : digits[(int)(n - 3 * decade)] * pow(10, decade);
}

void ticks_of_powers(Axis *axis, int parts) {
    if (axis->high < 8 * axis->low && !axis->floor) {
        ticks_of_quantities(axis, parts);
        return;
    }
    bool binary = axis->unit.style == STYLE_BINARY;
    double bit = axis->unit.style == STYLE_BITS ? 8 : 1, per_decade = binary ? log2(10) : 3;
    double first = floor(log10(axis->low * bit) * per_decade),
           last = ceil(log10(axis->high * bit) * per_decade);
    double stride = ceil((last - first - 1) / (parts + 1));
    if (stride > 1)
        stride = binary ? 2 * ceil(stride / 2) : 3 * ceil(stride / 3);
    if (axis->floor)
        ticks_add(axis, axis->floor, g_strdup("≤ 0"));
    double lowest = axis->floor ? axis_value_at(axis, axis_fraction(axis, axis->floor) + 0.09) : axis->low;
    for (int i = 0; i < MOST_TICKS; i++) {
        double at = nth_round((ceil(first / stride) + i) * stride, binary) / bit;
        if (at >= lowest * (1 - 1e-9) && at <= axis->high * (1 + 1e-9))
            ticks_add(axis, at, format_number(at, axis->unit));
    }
    axis->note = g_strdup("log scale");
}

/* NULL beyond the years that a calendar has. */
static GDateTime *date_of(const Axis *axis, double instant_s) {
    g_autoptr(GDateTime) utc =
        fabs(instant_s) < 1e12 ? g_date_time_new_from_unix_utc((gint64)floor(instant_s)) : NULL;
    return utc ? g_date_time_to_timezone(utc, axis->zone) : NULL;
}

static char *date_text(const Axis *axis, double instant_s, const char *format) {
    g_autoptr(GDateTime) date = date_of(axis, instant_s);
    return date ? g_date_time_format(date, format) : g_strdup("");
}

static double zone_offset_s(const Axis *axis, double instant_s) {
    g_autoptr(GDateTime) date = date_of(axis, instant_s);
    return date ? (double)g_date_time_get_utc_offset(date) / G_TIME_SPAN_SECOND : 0;
}

static char *clock_text(const Axis *axis, double instant_s, double step_s, bool one_day) {
    if (step_s < 1) {
        double milliseconds = round(instant_s * 1000);
        g_autofree char *whole = date_text(axis, milliseconds / 1000, "%T");
        return g_strdup_printf("%s.%03.0f", whole, milliseconds - 1000 * floor(milliseconds / 1000));
    }
    bool new_day = !one_day && fmod(instant_s + zone_offset_s(axis, instant_s), DAY) == 0;
    return date_text(axis, instant_s, step_s >= DAY || new_day ? "%b %-d" : step_s < MINUTE ? "%T" : "%R");
}

/* Returns the format of the date that the labels leave out. */
static const char *tick_clock(Axis *axis, double step_s) {
    /* 1970 began on a Thursday, and weeks begin on Mondays. */
    double offset_s = zone_offset_s(axis, axis->low), shift_s = offset_s + (step_s >= WEEK ? 3 * DAY : 0);
    double first = ceil((axis->low + shift_s) / step_s);
    bool one_day = floor(first * step_s / DAY) == floor((axis->high + shift_s) / DAY);
    for (int i = 0; i < MOST_TICKS; i++) {
        double at = (first + i) * step_s - shift_s;
        /* Long steps stay on round hours when the clocks change. */
        if (step_s > HOUR)
            at -= zone_offset_s(axis, at) - offset_s;
        if (at <= axis->high)
            ticks_add(axis, at, clock_text(axis, at, step_s, one_day));
    }
    return one_day && step_s < DAY ? ", %F" : ", from %F";
}

static void tick_months(Axis *axis, double least) {
    int step = least <= 3   ? (int)ceil(least)
               : least <= 6 ? 6
                            : 12 * (int)round_step(CLAMP(least / 12, 1, 5000));
    g_autoptr(GDateTime) start = date_of(axis, axis->low);
    int first = start ? (g_date_time_get_year(start) * 12 + g_date_time_get_month(start) - 1) / step : 0;
    for (int i = 0; i < MOST_TICKS; i++) {
        int month = (first + i) * step;
        g_autoptr(GDateTime) date = g_date_time_new(axis->zone, month / 12, month % 12 + 1, 1, 0, 0, 0);
        double at = date ? (double)g_date_time_to_unix(date) : NAN;
        if (at >= axis->low && at <= axis->high)
            ticks_add(axis, at, g_date_time_format(date, step >= 12 ? "%Y" : "%b %Y"));
    }
}

/* The shortest format that suits the COUNT sorted instants AT, and that of the date which it leaves out. */
static const char *brief_format(const Axis *axis, const double *at, size_t count, const char **date) {
    bool minutes = true, days = true;
    for (size_t i = 0; i < count; i++) {
        minutes &= fmod(at[i], 60) == 0;
        days &= fmod(at[i] + zone_offset_s(axis, at[i]), DAY) == 0;
    }
    g_autofree char *first = date_text(axis, at[0], "%F"), *last = date_text(axis, at[count - 1], "%F");
    bool one_day = g_str_equal(first, last);
    double span_s = at[count - 1] - at[0];
    *date = one_day ? ", %F" : ", from %F";
    if (one_day)
        return minutes ? "%H:%M" : "%T";
    if (days)
        return span_s < 365 * DAY ? "%b %-d" : "%F";
    return minutes && span_s < 6 * DAY ? "%a %H:%M" : "%F %T";
}

Column *ticks_name_instants(Axis *axis, const double *at, size_t count) {
    const char *date_format, *format = brief_format(axis, at, count, &date_format);
    g_autoptr(Column) names = column_new(COLUMN_TEXTS, UNIT_NONE);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = date_text(axis, at[i], format);
        column_add_text(names, name);
    }
    if (names->words->len < count)
        return NULL;
    g_autofree char *date = date_text(axis, at[0], date_format);
    axis->note = g_strconcat(g_time_zone_get_identifier(axis->zone), date, NULL);
    return g_steal_pointer(&names);
}

void ticks_of_instants(Axis *axis, int parts) {
    double least_s = (axis->high - axis->low) / parts;
    const char *format = "";
    if (least_s > 2 * WEEK)
        tick_months(axis, least_s / MONTH);
    else
        format = tick_clock(axis, clock_step_s(fmax(least_s, 0.001)));
    g_autofree char *date =
        date_text(axis, axis->ticks->len ? g_array_index(axis->ticks, Tick, 0).at : axis->low, format);
    axis->note = g_strconcat(g_time_zone_get_identifier(axis->zone), date, NULL);
}
