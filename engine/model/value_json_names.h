/* How a record spells the members of each enumeration. Each list is in their order, and ends with NULL. */
#pragma once

extern const char *const stored_type_names[],
    *const stored_style_names[], *const stored_cause_names[], *const stored_verdict_names[],
                                                                  *const stored_column_names[];
