/* What mode=heap and mode=locks show beyond their flame graphs: rows of the table in profile_view.c. */
#pragma once

#include "blocks/display.h"

/* As profile_functions, but the weight of malloc, or of a lock's function, is its caller's own. */
Table *preloaded_callers(const Profile *profile);

bool present_heap(const Value *profile, Display *display, GError **error);
bool present_locks(const Value *profile, Display *display, GError **error);
