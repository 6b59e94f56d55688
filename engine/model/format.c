#include "model/format.h"

#include "base/text.h"
#include "model/profile.h"
#include "model/quantity.h"
#include "model/table.h"
#include "model/zone.h"

#include <math.h>
#include <string.h>

enum { USUAL_DIGITS = 3, FEWEST_DIGITS = 2, MOST_DIGITS = 4, MOST_LISTED = 12 };

/* The power of ten of NUMBER's first digit, once it is rounded to DIGITS. */
static int leading_power(double number, int digits) {
    return number == 0 || !isfinite(number) ? 0
                                            : (int)floor(log10(fabs(number) * (1 + 0.5 * pow(10, -digits))));
}

/* Down to the power of ten LAST, with commas between thousands. */
static void write_digits(char text[static 40], double number, int last) {
    double size = fabs(number);
    if (isinf(number)) {
        g_strlcpy(text, number < 0 ? "-∞" : "∞", 40);
        return;
    }
    if (size >= 1e15 || last < -9) {
        g_snprintf(text, 40, "%.*g", USUAL_DIGITS, number);
        return;
    }
    if (last > 0)
        size = round(size / pow(10, last)) * pow(10, last);
    char plain[32];
    g_snprintf(plain, sizeof plain, "%.*f", MAX(-last, 0), size);
    size_t whole = strcspn(plain, ".");
    if (number < 0 && plain[strspn(plain, "0.")])
        *text++ = '-';
    for (size_t i = 0; i <= strlen(plain); i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            *text++ = ',';
        *text++ = plain[i];
    }
}

static bool is_whole(double number) {
    return fabs(number - round(number)) < 1e-7;
}

/* Where the digits of a number without an interval stop. An exact one drops trailing zeros. */
static int last_power_alone(double number, bool exact) {
    int last = MIN(0, leading_power(number, USUAL_DIGITS) - (USUAL_DIGITS - 1));
    while (last < 0 && (exact || number == round(number)) && fmod(round(number / pow(10, last)), 10) == 0)
        last++;
    /* 500.5 is not 500: a short exact number is not cut at its point. */
    for (int decimals = 1; exact && fabs(number) >= 100 && fabs(number) < 1e5 && decimals <= 2; decimals++)
        if (is_whole(number * pow(10, decimals)) && !is_whole(number))
            return -decimals;
    return last;
}

/* 99.96% is not all, and 1.0004 is not 1: an exact ratio goes on past LAST to the digit that tells them
 * apart. */
static int last_power_of_ratio(double number, int last) {
    double rounded = round(number / pow(10, last)) * pow(10, last);
    bool looks_round = rounded == 1 || rounded == 100;
    double missed = fabs(number - rounded);
    return looks_round && missed > 1e-6 * rounded ? leading_power(missed, 1) : last;
}

/* The size of a number whose interval includes zero is chance, so the interval sets its unit and digits. */
static double magnitude_within(double number, double low, double high) {
    return low <= 0 && high >= 0 && isfinite(high - low) ? fmax(-low, high) : number;
}

/* Digits stop at the first one that the interval puts in doubt. */
static int last_power_within(double number, double low, double high) {
    if (low == high || !isfinite(high - low))
        return last_power_alone(number, false);
    int first = leading_power(magnitude_within(number, low, high), MOST_DIGITS);
    int doubtful = (int)floor(log10((high - low) / 4));
    return CLAMP(doubtful, MIN(0, first - (MOST_DIGITS - 1)), first - (FEWEST_DIGITS - 1));
}

QuantityText quantity_text(const Quantity *quantity) {
    double low = quantity->number;
    double high = quantity->number;
    bool has_interval = quantity_interval(quantity, &low, &high);
    Scale scale = unit_scale(quantity->unit, magnitude_within(quantity->number, low, high));
    QuantityText text = {.unit = scale.name, .gap = strchr("%/", *scale.name) ? "" : "\u00A0"};
    double number = quantity->number / scale.factor;
    int last = last_power_alone(number, !quantity->no_interval);
    if (!quantity->no_interval && unit_is_plain(quantity->unit))
        last = last_power_of_ratio(number, last);
    if (has_interval) {
        last = last_power_within(number, low / scale.factor, high / scale.factor);
        write_digits(text.low, low / scale.factor, last);
        write_digits(text.high, high / scale.factor, last);
    }
    write_digits(text.number, number, last);
    return text;
}

static char *format_quantity(const Quantity *quantity) {
    QuantityText text = quantity_text(quantity);
    return g_strconcat(text.number, text.gap, text.unit, NULL);
}

char *format_number(double number, Unit unit) {
    return format_quantity(&(Quantity){.number = number, .unit = unit});
}

char *format_interval(const Quantity *quantity) {
    QuantityText text = quantity_text(quantity);
    return *text.low ? g_strconcat(text.low, " to ", text.high, text.gap, text.unit, NULL) : NULL;
}

static char *format_date(double seconds, GTimeZone *zone, const char *format) {
    g_autoptr(GDateTime) utc = fabs(seconds) < 1e12 ? g_date_time_new_from_unix_utc(floor(seconds)) : NULL;
    g_autoptr(GDateTime) date = utc ? g_date_time_to_timezone(utc, zone) : NULL;
    return date ? g_date_time_format(date, format) : g_strdup("an instant out of range");
}

char *format_instant_in(double seconds, GTimeZone *zone) {
    return format_date(seconds, zone, "%Y-%m-%d %H:%M:%S %Z");
}

char *format_instant(double seconds) {
    return format_instant_in(seconds, zone_shown());
}

char *format_time_of_day(double seconds) {
    return format_date(seconds, zone_shown(), "%H:%M:%S");
}

static char *format_items(const Value *value) {
    bool is_list = value->type == VALUE_LIST;
    size_t count = is_list ? value->list->length : value_field_count(value);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < MIN(count, MOST_LISTED); i++) {
        g_autoptr(Value) item =
            is_list ? column_get(value->list, i) : value_ref(value_field(value, i)->value);
        g_autofree char *shown = format_value(item);
        g_string_append_printf(text, "%s%s%s%s", i ? ", " : "", is_list ? "" : value_field(value, i)->name,
                               is_list ? "" : ": ", shown);
    }
    if (count > MOST_LISTED)
        g_string_append_printf(text, " and %zu more", count - MOST_LISTED);
    return g_string_free(text, FALSE);
}

char *format_value(const Value *value) {
    static const char *const verdicts[] = {"false", "true", "inconclusive"};
    switch (value->type) {
    case VALUE_QUANTITY:
        return format_quantity(&value->quantity);
    case VALUE_TEXT:
        return g_strdup(value->text);
    case VALUE_TRUTH:
        return g_strdup(verdicts[value->truth.verdict]);
    case VALUE_INSTANT:
        return format_instant(value->instant_s);
    case VALUE_LIST:
    case VALUE_RECORD:
        return format_items(value);
    case VALUE_TABLE: {
        g_autofree char *count = format_number(table_rows(value->table), UNIT_NONE);
        return g_strdup_printf("a table of %s row%s", count, text_plural(table_rows(value->table)));
    }
    case VALUE_PROFILE:
        return g_strdup_printf("a profile of %s", value->profile->event);
    default:
        return g_strdup("unavailable");
    }
}

char *format_duration(double seconds) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return format_number(g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.2g", seconds), NULL),
                         UNIT_SECONDS);
}
