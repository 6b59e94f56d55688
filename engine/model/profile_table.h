/* Profiles as tables with a row a function. Frames of one name are one function, whether inlined or not; a
 * stack counts once towards a function however often it recurses; and process frames are left out. */
#pragma once

#include "model/profile.h"
#include "model/table.h"

/* Columns: function; self and total, its shares of the profile; self_weight and total_weight, in base units;
 * and, if the profile counts them, the samples behind self. The largest self comes first, then the largest
 * total. */
Table *profile_functions(const Profile *profile);

/* Columns: function; before, after and change, in its self share; total_before and total_after. The largest
 * change either way comes first. A function that only one profile has is at 0% in the other; every share of
 * an empty profile is unavailable. If ABSOLUTE, the columns hold weights in base units instead of shares. */
Table *profile_changes(const Profile *now, const Profile *base, bool absolute);

/* A copy of such a table, without the rows in which COLUMN is zero. */
Table *profile_rows_with(const Table *table, const char *column);
