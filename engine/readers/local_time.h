/* Times that were written without an offset, in the zone that the option `zone` names. */
#pragma once

#include "model/value.h"

/* UTC if OPTIONS name none. */
GTimeZone *zone_of_options(const Value *options, GError **error);

/* Turns *SECONDS, a reading of ZONE's clocks taken as if it were UTC, into an instant. Returns NULL, or what
 * is wrong with that reading: the rest of a sentence that starts by quoting it. */
const char *zone_resolve(GTimeZone *zone, double *seconds);
