/* The usual line of a JSON log, cut up where it lies. jansson allocates for every key and value, which is
 * most of the time that such a log would take. */
#pragma once

#include "readers/input.h"

enum { FLAT_JSON_MOST_MEMBERS = 64 };

typedef struct {
    Slice key, value; /* without quotes. The value's start is NULL for true, false and null */
} FlatMember;

/* The count of members in TEXT, if it is one object of ASCII texts without escapes, unsigned decimals, truths
 * and nulls. Otherwise 0: only a whole parser can tell what it is. */
size_t flat_json_cut(Slice text, FlatMember members[FLAT_JSON_MOST_MEMBERS]);
