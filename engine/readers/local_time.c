#include "readers/local_time.h"

GTimeZone *zone_of_options(const Value *options, GError **error) {
    const char *name = value_get_text(options, "zone");
    return name ? zone_named(name, error) : g_time_zone_ref(zone_shown());
}

void zone_remark(Input *input, const Value *options) {
    if (!value_get(options, "zone"))
        input_remark(input,
                     "The times have no offset, and were read in the zone %s; the option zone changes that.",
                     g_time_zone_get_identifier(zone_shown()));
}
