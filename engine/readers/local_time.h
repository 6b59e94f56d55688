/* Times that were written without an offset, in the zone that the option `zone` names. */
#pragma once

#include "model/value.h"
#include "model/zone.h"

/* The notebook's if OPTIONS name none. */
GTimeZone *zone_of_options(const Value *options, GError **error);
