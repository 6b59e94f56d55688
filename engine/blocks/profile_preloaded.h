/* What mode=heap and mode=locks show beyond their flame graphs: rows of the table in profile_view.c. */
#pragma once

#include "blocks/display.h"

bool present_heap(const Value *profile, Display *display, GError **error);
bool present_locks(const Value *profile, Display *display, GError **error);
