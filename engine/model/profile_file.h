/* The frames and stacks of a profile, as the text file that a record keeps (docs/records.md). */
#pragma once

#include "base/mask.h"
#include "model/profile.h"

char *profile_to_text(const Profile *profile, const Mask *mask);
/* Adds the stacks of TEXT to PROFILE. */
bool profile_from_text(Profile *profile, const char *text, GError **error);
