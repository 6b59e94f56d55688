#include "readers/local_time.h"

GTimeZone *zone_of_options(const Value *options, GError **error) {
    return zone_named(value_get_text(options, "zone") ?: "UTC", error);
}
