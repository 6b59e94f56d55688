/* Taking a part of a value: `a.b`, `t["odd label"]`, `list[0]`. */
#pragma once

#include "model/value.h"

Value *selection_field(const Value *value, const char *name, GError **error);
/* INDEX is the name of a field, or a position that counts from 0, or from the end if it is negative. */
Value *selection_index(const Value *value, const Value *index, GError **error);
