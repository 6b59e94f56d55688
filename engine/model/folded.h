/* Profiles as the text that other flame-graph tools read. */
#pragma once

#include "model/profile.h"

#include <stdio.h>

/* Writes "main;parse 42" for each stack, in the order of the names, with weights in the units of the source.
 * A semicolon in a name becomes a colon. The caller checks OUT for errors. */
void folded_write(FILE *out, const Profile *profile);
