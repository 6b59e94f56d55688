/* Numbers that a subject measures itself, and prints as lines such as "metric: lookup = 12.3 ns". */
#pragma once

#include "model/value.h"

/* Gives RECORD a field for each such line of OUTPUT. Fails if one is malformed, or names a field that RECORD
 * has. The message follows the name of a command: "printed ...". */
bool metrics_read(const GString *output, Value *record, GError **error);
