#include "readers/local_time.h"

#include "model/zone.h"

#include <math.h>

enum { DAY_S = 86400 };

GTimeZone *zone_of_options(const Value *options, GError **error) {
    return zone_named(value_get_text(options, "zone") ?: "UTC", error);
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
        return "came twice in that zone, as the clocks went back; add its offset, or give a fixed one such "
               "as "
               "zone=+01:00";
    if (!before_fits && !after_fits)
        return "never came in that zone, as the clocks went forward; correct it, or the option zone";
    *seconds -= before_fits ? before : after;
    return NULL;
}
