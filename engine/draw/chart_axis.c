#include "draw/chart_axis.h"

#include "draw/chart_text.h"
#include "model/format.h"

#include <math.h>
#include <string.h>

enum { TICK_GAP_PX = 14, NARROWEST_CATEGORY_PX = 70, MOST_TICKS = 40, MINUTE = 60, HOUR = 3600, DAY = 86400 };

static void tick_clear(void *tick) {
    g_free(((Tick *)tick)->text);
}

Axis axis_empty(void) {
    Axis axis = {.low = INFINITY,
                 .high = -INFINITY,
                 .categories = g_ptr_array_new_with_free_func(g_free),
                 .ticks = g_array_new(FALSE, FALSE, sizeof(Tick))};
    g_array_set_clear_func(axis.ticks, tick_clear);
    return axis;
}

void axis_clear(Axis *axis) {
    g_free(axis->name);
    g_free(axis->note);
    g_ptr_array_unref(axis->categories);
    g_array_unref(axis->ticks);
}

void axis_include(Axis *axis, double value) {
    if (!isfinite(value))
        return;
    axis->low = MIN(axis->low, value);
    axis->high = MAX(axis->high, value);
    axis->fractional |= value != floor(value);
}

double axis_fraction(const Axis *axis, double value) {
    if (axis->logarithmic)
        return log(value / axis->low) / log(axis->high / axis->low);
    return (value - axis->low) / (axis->high - axis->low);
}

/* Takes TEXT. */
static void add_tick(Axis *axis, double at, char *text) {
    g_array_append_vals(axis->ticks, &(Tick){at, text}, 1);
}

double axis_widest_tick_px(const Axis *axis) {
    double widest_px = 0;
    for (guint i = 0; i < axis->ticks->len; i++)
        widest_px = fmax(widest_px, chart_text_width_px(g_array_index(axis->ticks, Tick, i).text));
    return widest_px;
}

static bool ticks_fit(const Axis *axis, double length_px) {
    for (guint i = 1; i < axis->ticks->len; i++) {
        const Tick *right = &g_array_index(axis->ticks, Tick, i), *left = right - 1;
        double apart_px = (axis_fraction(axis, right->at) - axis_fraction(axis, left->at)) * length_px;
        if (apart_px < (chart_text_width_px(left->text) + chart_text_width_px(right->text)) / 2 + TICK_GAP_PX)
            return false;
    }
    return true;
}

/* 1, 2 or 5 times a power of ten, and no less than LEAST. */
static double round_step(double least) {
    double power = pow(10, floor(log10(least)));
    double digit = least / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static char *tick_number(double number, double step) {
    if (number == 0 || fabs(number) >= 1e15 || step < 1e-9)
        return g_strdup_printf("%.10g", number);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.*f", (int)fmax(0, ceil(-log10(step) - 1e-9)), number);
    for (gssize at = (gssize)strcspn(text->str, ".") - 3; at > (number < 0); at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

static void tick_quantities(Axis *axis, double least_step) {
    /* Half the largest value, so that a range of 1.2 s is counted in ms, and not in tenths. */
    Scale scale = unit_scale(axis->unit, fmax(fabs(axis->low), fabs(axis->high)) / 2);
    double step = round_step(least_step / scale.factor);
    if (!axis->fractional && scale.factor == 1)
        step = fmax(step, 1);
    double first = ceil(axis->low / scale.factor / step);
    for (int i = 0; i < MOST_TICKS && (first + i) * step * scale.factor <= axis->high; i++)
        add_tick(axis, (first + i) * step * scale.factor, tick_number((first + i) * step, step));
    axis->note = g_strconcat(*scale.name == '/' ? "1" : "", scale.name, NULL);
}

static char *date_text(double instant_s, const char *format) {
    g_autoptr(GDateTime) date =
        fabs(instant_s) < 1e12 ? g_date_time_new_from_unix_utc((gint64)floor(instant_s)) : NULL;
    return date ? g_date_time_format(date, format) : g_strdup("");
}

static double clock_step_s(double least_s) {
    static const int steps_s[] = {1,   2,   5,    10,   15,       30,       60,       120,      300,
                                  600, 900, 1800, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR};
    if (least_s <= 0.5)
        return round_step(fmax(least_s, 0.001));
    for (size_t i = 0; i < G_N_ELEMENTS(steps_s); i++)
        if (steps_s[i] >= least_s)
            return steps_s[i];
    return DAY * round_step(fmax(least_s / DAY, 1));
}

static char *tick_instant(double instant_s, double step_s, bool one_day) {
    if (step_s < 1) {
        double milliseconds = round(instant_s * 1000);
        g_autofree char *whole = date_text(milliseconds / 1000, "%T");
        return g_strdup_printf("%s.%03.0f", whole, milliseconds - 1000 * floor(milliseconds / 1000));
    }
    if (step_s >= DAY)
        return date_text(instant_s, "%F");
    bool new_day = !one_day && fmod(instant_s, DAY) == 0;
    return date_text(instant_s, new_day ? "%m-%d" : step_s < MINUTE ? "%T" : "%R");
}

static void tick_instants(Axis *axis, double least_step_s) {
    double step_s = clock_step_s(least_step_s);
    double first = ceil(axis->low / step_s);
    bool one_day = floor(first * step_s / DAY) == floor(axis->high / DAY);
    for (int i = 0; i < MOST_TICKS && (first + i) * step_s <= axis->high; i++)
        add_tick(axis, (first + i) * step_s, tick_instant((first + i) * step_s, step_s, one_day));
    axis->note = date_text(first * step_s, step_s >= DAY ? "UTC" : one_day ? "UTC, %F" : "UTC, from %F");
}

static void tick_categories(Axis *axis, double length_px) {
    guint count = axis->categories->len;
    double widest_px = 0;
    for (guint i = 0; i < count; i++)
        widest_px = fmax(widest_px, chart_text_width_px(axis->categories->pdata[i]));
    double needed_px = fmin(widest_px, NARROWEST_CATEGORY_PX) + TICK_GAP_PX;
    guint stride = (guint)ceil(needed_px * count / length_px);
    for (guint i = 0; i < count; i += stride)
        add_tick(axis, i,
                 chart_text_fit(axis->categories->pdata[i], length_px * stride / count - TICK_GAP_PX));
    axis->low = -0.5;
    axis->high = count - 0.5;
}

/* An end at zero stays there, since bars stand on it. */
static void pad_range(Axis *axis) {
    double span = axis->high - axis->low;
    double pad = span * 0.03;
    if (span <= fabs(axis->high) * 1e-13)
        pad = axis->kind == AXIS_INSTANTS || axis->high == 0 ? 1 : fabs(axis->high) / 10;
    if (axis->high != 0 || axis->low == 0)
        axis->high += pad;
    if (axis->low != 0)
        axis->low -= pad;
}

void axis_divide(Axis *axis, double length_px, bool horizontal) {
    if (axis->kind == AXIS_CATEGORIES) {
        tick_categories(axis, length_px);
        return;
    }
    pad_range(axis);
    for (int parts = horizontal ? 9 : 7; parts > 0; parts--) {
        g_array_set_size(axis->ticks, 0);
        g_clear_pointer(&axis->note, g_free);
        (axis->kind == AXIS_INSTANTS ? tick_instants : tick_quantities)(axis,
                                                                        (axis->high - axis->low) / parts);
        if (!horizontal || ticks_fit(axis, length_px))
            break;
    }
}

static bool grows_by_factors(const double *values, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (values[i] < 1.4 * values[i - 1])
            return false;
    return count >= 4 && values[0] > 0 && values[count - 1] >= 50 * values[0];
}

bool axis_divide_at(Axis *axis, const double *values, size_t count, double length_px) {
    Axis trial = *axis;
    trial.logarithmic = axis->low > 0 && grows_by_factors(values, count);
    if (trial.logarithmic) {
        double pad = pow(axis->high / axis->low, 0.03);
        trial.low /= pad;
        trial.high *= pad;
    } else {
        pad_range(&trial);
    }
    /* Only a logarithmic axis may skip values: on a linear one, round numbers then serve better. */
    for (size_t stride = 1; stride <= (trial.logarithmic ? count : 1); stride++) {
        for (size_t i = 0; i < count; i += stride)
            add_tick(&trial, values[i], format_number(values[i], axis->unit));
        if (ticks_fit(&trial, length_px)) {
            trial.note = g_strdup(trial.logarithmic ? "log scale" : "");
            *axis = trial;
            return true;
        }
        g_array_set_size(axis->ticks, 0);
    }
    return false;
}

char *axis_title(const Axis *axis) {
    if (!*axis->name || !axis->note || !*axis->note)
        return g_strdup(axis->name);
    return g_strdup_printf("%s (%s)", axis->name, axis->note);
}

void axis_append(GString *script, const Axis *axis, char letter) {
    g_string_append_printf(script, "set %crange [%.17g:%.17g]\n", letter, axis->low, axis->high);
    if (axis->logarithmic)
        g_string_append_printf(script, "set logscale %c\n", letter);
    g_string_append_printf(script, axis->ticks->len ? "set %ctics (" : "unset %ctics\n", letter);
    for (guint i = 0; i < axis->ticks->len; i++) {
        const Tick *tick = &g_array_index(axis->ticks, Tick, i);
        /* gnuplot reads the label of a tick as a format. */
        g_autoptr(GString) format = g_string_new(tick->text);
        g_string_replace(format, "%", "%%", 0);
        chart_append_string(script, format->str);
        g_string_append_printf(script, " %.16g%s", tick->at, i + 1 < axis->ticks->len ? ", " : ")\n");
    }
}
