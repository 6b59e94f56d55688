/* Time zones. An instant has none: a zone only says how it is written. */
#pragma once

#include "base/error.h"

/* "Europe/Oslo", "UTC" or "+02:00". A new reference, or NULL. */
GTimeZone *zone_named(const char *name, GError **error);

/* Turns *SECONDS, a reading of ZONE's clocks taken as if it were UTC, into an instant. Returns NULL, or what
 * is wrong with that reading: the rest of a sentence that starts by quoting it. */
const char *zone_resolve(GTimeZone *zone, double *seconds);

/* The zone of the notebook at hand, in which instants are shown. Borrowed; UTC until one is chosen. */
GTimeZone *zone_shown(void);
/* Chooses it. NULL, or a NAME that is no zone, gives UTC. */
void zone_show(const char *name);
