#include "model/zone.h"

#include <string.h>

static GTimeZone *shown;

GTimeZone *zone_named(const char *name, GError **error) {
    /* GLib would open any path. */
    bool is_path = *name == '/' || *name == ':' || strchr(name, '.');
    GTimeZone *zone = is_path || !*name ? NULL : g_time_zone_new_identifier(name);
    if (!zone)
        fail(error, "there is no time zone \"%s\"; write one like Europe/Oslo or +02:00", name);
    return zone;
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
