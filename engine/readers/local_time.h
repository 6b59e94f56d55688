/* Times that were written without an offset, in the zone that the option `zone` names. */
#pragma once

#include "model/value.h"
#include "model/zone.h"
#include "readers/input.h"

/* The notebook's if OPTIONS name none. */
GTimeZone *zone_of_options(const Value *options, GError **error);
/* Says on the page which zone that was, unless OPTIONS name it. */
void zone_remark(Input *input, const Value *options);
