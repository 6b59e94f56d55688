/* Long runs of numbers as compact text, for the files of a record. docs/records.md gives the format. */
#pragma once

#include "base/error.h"

enum { MOST_PACKED_NUMBERS = 100000000 };

char *numbers_pack(const double *numbers, size_t count);
/* COUNT numbers, or NULL if TEXT does not hold exactly so many. */
double *numbers_unpack(const char *text, size_t count, GError **error);
