#include "draw/chart_axis.h"

#include "draw/chart_text.h"
#include "draw/chart_ticks.h"
#include "model/format.h"
#include "model/zone.h"

#include <math.h>

enum { TICK_GAP_PX = 14, NARROWEST_CATEGORY_PX = 70, WIDEST_CATEGORY_PX = 170, ROW_PX = 18 };

/* Smaller numbers count as zero, since the ends of an axis and the steps between its ticks must not
 * underflow. */
static const double smallest_drawn = 1e-290;

static void tick_clear(void *tick) {
    g_free(((Tick *)tick)->text);
}

Axis axis_empty(void) {
    Axis axis = {.low = INFINITY,
                 .high = -INFINITY,
                 .least_positive = INFINITY,
                 .zone = g_time_zone_ref(zone_shown()),
                 .categories = g_ptr_array_new_with_free_func(g_free),
                 .ticks = g_array_new(FALSE, FALSE, sizeof(Tick))};
    g_array_set_clear_func(axis.ticks, tick_clear);
    return axis;
}

void axis_clear(Axis *axis) {
    g_free(axis->name);
    g_free(axis->note);
    g_time_zone_unref(axis->zone);
    g_ptr_array_unref(axis->categories);
    g_array_unref(axis->ticks);
}

void axis_set_categories(Axis *axis, const Column *texts) {
    axis->kind = AXIS_CATEGORIES;
    axis->logarithmic = false;
    for (guint i = 0; i < texts->words->len; i++)
        g_ptr_array_add(axis->categories, g_strdup(texts->words->pdata[i]));
}

void axis_include(Axis *axis, double value) {
    if (fabs(value) < smallest_drawn)
        value = 0;
    if (!isfinite(value) || axis->fixed || (axis->logarithmic && value <= 0))
        return;
    axis->low = MIN(axis->low, value);
    axis->high = MAX(axis->high, value);
    if (value > 0)
        axis->least_positive = MIN(axis->least_positive, value);
    axis->fractional |= value != floor(value);
}

double axis_fraction(const Axis *axis, double value) {
    if (axis->logarithmic)
        return (log(axis_place(axis, value)) - log(axis->low)) / (log(axis->high) - log(axis->low));
    return (value - axis->low) / (axis->high - axis->low);
}

double axis_value_at(const Axis *axis, double fraction) {
    if (axis->logarithmic)
        return exp(log(axis->low) + fraction * (log(axis->high) - log(axis->low)));
    return axis->low + fraction * (axis->high - axis->low);
}

bool axis_spans_decades(const Axis *axis) {
    return axis->low > 0 && axis->high >= 100 * axis->low;
}

void axis_choose_spacing(Axis *axis, bool suits) {
    bool wanted =
        axis->asked == SPACING_SUITABLE ? suits && axis->low > 0 : axis->asked == SPACING_LOGARITHMIC;
    axis->logarithmic = wanted && axis->kind == AXIS_QUANTITIES && axis->high > 0;
    if (axis->logarithmic && axis->low <= 0) {
        double least = fmin(axis->least_positive, axis->high);
        axis->low = axis->floor = least / CLAMP(pow(axis->high / least, 0.15), 3, 1e6);
    }
}

double axis_place(const Axis *axis, double value) {
    if (!axis->logarithmic || !(value < smallest_drawn))
        return value;
    return axis->floor ? axis->floor : axis->low;
}

double axis_widest_tick_px(const Axis *axis) {
    double widest_px = 0;
    for (guint i = 0; i < axis->ticks->len; i++)
        widest_px = fmax(widest_px, chart_text_width_px(g_array_index(axis->ticks, Tick, i).text));
    return widest_px;
}

double axis_widest_category_px(const Axis *axis) {
    double widest_px = 0;
    for (guint i = 0; i < axis->categories->len; i++)
        widest_px = fmax(widest_px, chart_text_width_px(axis->categories->pdata[i]));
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

static void tick_categories(Axis *axis, double length_px, bool horizontal) {
    guint count = axis->categories->len;
    double widest_px = axis_widest_category_px(axis);
    double needed_px = horizontal ? fmin(widest_px, NARROWEST_CATEGORY_PX) + TICK_GAP_PX : ROW_PX;
    guint stride = (guint)ceil(needed_px * count / length_px);
    double room_px = horizontal ? length_px * stride / count - TICK_GAP_PX : WIDEST_CATEGORY_PX;
    for (guint i = 0; i < count; i += stride)
        ticks_add(axis, i, chart_text_fit(axis->categories->pdata[i], room_px));
    axis->low = -0.5;
    axis->high = count - 0.5;
}

/* An end at zero stays there, since bars stand on it. */
static void pad_range(Axis *axis) {
    double span = axis->high - axis->low;
    bool is_flat = span <= fabs(axis->high) * 1e-13;
    if (axis->fixed && !is_flat)
        return;
    if (axis->logarithmic) {
        double factor = is_flat ? 2 : exp((log(axis->high) - log(axis->low)) * 0.03);
        axis->low = fmax(axis->low / factor, G_MINDOUBLE);
        axis->high = fmin(axis->high * factor, 1e305);
        return;
    }
    double pad = span * 0.03;
    if (is_flat)
        pad = axis->kind == AXIS_INSTANTS || axis->high == 0 ? 1 : fabs(axis->high) / 10;
    if (axis->high != 0 || axis->low == 0)
        axis->high += pad;
    if (axis->low != 0)
        axis->low -= pad;
}

void axis_divide(Axis *axis, double length_px, bool horizontal) {
    if (axis->kind == AXIS_CATEGORIES) {
        tick_categories(axis, length_px, horizontal);
        return;
    }
    pad_range(axis);
    for (int parts = horizontal ? 9 : 7; parts > 0; parts--) {
        g_array_set_size(axis->ticks, 0);
        g_clear_pointer(&axis->note, g_free);
        (axis->kind == AXIS_INSTANTS ? ticks_of_instants
         : axis->logarithmic         ? ticks_of_powers
                                     : ticks_of_quantities)(axis, parts);
        if (!horizontal || ticks_fit(axis, length_px))
            break;
    }
}

bool axis_divide_at(Axis *axis, const double *values, size_t count, double length_px) {
    Axis trial = *axis;
    pad_range(&trial);
    /* A logarithmic axis may skip every other value. Beyond that, round numbers serve better. */
    for (size_t stride = 1; !axis->floor && stride <= (axis->logarithmic ? 2 : 1); stride++) {
        for (size_t i = 0; i < count; i += stride)
            ticks_add(&trial, values[i], format_number(values[i], axis->unit));
        if (ticks_fit(&trial, length_px)) {
            trial.note = g_strdup(axis->logarithmic ? "log scale" : "");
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
