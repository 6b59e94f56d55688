#include "readers/local_time.h"

GTimeZone *zone_of_options(const Value *options, GError **error) {
    const char *name = value_get_text(options, "zone");
    return name ? zone_named(name, error) : g_time_zone_ref(zone_shown());
}
