/* What a profile block shows. Every mode has a flame graph, a table of functions and a note on the method. A
 * mode's own tables, charts and warnings are one function, and one row in profile_view.c. */
#pragma once

#include "blocks/display.h"

/* PROFILE is OUTCOME's value. It comes from a record, so any field may be missing or of another type. */
bool profile_view_present(const Outcome *outcome, const Value *profile, Display *display, GError **error);
