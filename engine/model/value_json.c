#include "model/value_json.h"

#include "model/value_json_names.h"

#include <math.h>

const char *const stored_type_names[] = {"unavailable", "quantity", "text",  "truth",   "instant",
                                         "list",        "record",   "table", "profile", NULL};
const char *const stored_style_names[] = {"plain", "percent", "bits", "binary", NULL};
const char *const stored_cause_names[] = {"unmeasured", "skipped", NULL};
const char *const stored_verdict_names[] = {"fails", "holds", "inconclusive", NULL};
const char *const stored_column_names[] = {"numbers", "instants", "texts", "cells", NULL};

json_t *number_to_json(double number) {
    if (!isfinite(number))
        return isnan(number) ? json_null() : json_string(number > 0 ? "inf" : "-inf");
    return number == floor(number) && fabs(number) < 0x1p53 ? json_integer((json_int_t)number)
                                                            : json_real(number);
}

double number_from_json(const json_t *json) {
    if (json_is_string(json))
        return *json_string_value(json) == '-' ? -INFINITY : INFINITY;
    return json_is_number(json) ? json_number_value(json) : NAN;
}
