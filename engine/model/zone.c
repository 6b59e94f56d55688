#include "model/zone.h"

#include <math.h>

enum { DAY_S = 86400 };

static GTimeZone *shown;

GTimeZone *zone_named(const char *name, GError **error) {
    /* GLib would also open any path, and take UTC+2 for a POSIX rule, which lies west of Greenwich. */
    bool is_name = g_regex_match_simple("^([+-]\\d\\d(:?\\d\\d)?|[A-Z][A-Za-z]*(/[\\w+-]+)*)$", name, 0, 0);
    GTimeZone *zone = is_name ? g_time_zone_new_identifier(name) : NULL;
    if (!zone)
        fail(error, "there is no time zone \"%s\"; write one like Europe/Oslo or +02:00", name);
    return zone;
}

static int offset_at(GTimeZone *zone, double instant_s) {
    return g_time_zone_get_offset(
        zone, g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, (gint64)floor(instant_s)));
}

/* The offset is that of the day before or of the day after. One fits if it is in force at the instant that it
 * gives. */
const char *zone_resolve(GTimeZone *zone, double *seconds) {
    if (!isfinite(*seconds))
        return NULL;
    int before = offset_at(zone, *seconds - DAY_S), after = offset_at(zone, *seconds + DAY_S);
    bool before_fits = offset_at(zone, *seconds - before) == before;
    bool after_fits = offset_at(zone, *seconds - after) == after;
    if (before_fits && after_fits && before != after)
        return "came twice in that zone, as the clocks went back; add its offset, or give a fixed zone";
    if (!before_fits && !after_fits)
        return "never came in that zone, as the clocks went forward; correct it, or the zone";
    *seconds -= before_fits ? before : after;
    return NULL;
}

GTimeZone *zone_shown(void) {
    if (!shown)
        zone_show(NULL);
    return shown;
}

void zone_show(const char *name) {
    g_clear_pointer(&shown, g_time_zone_unref);
    shown = (name ? zone_named(name, NULL) : NULL) ?: g_time_zone_new_utc();
}
