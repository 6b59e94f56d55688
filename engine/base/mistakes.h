/* A collection of located messages, so that a user hears of all mistakes at once. */
#pragma once

#include "base/error.h"

typedef struct Mistakes Mistakes;

Mistakes *mistakes_new(void);
void mistakes_free(Mistakes *mistakes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mistakes, mistakes_free)

void mistakes_add(Mistakes *mistakes, Place place, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Moves *ERROR in, giving it PLACE if it has none, and clears it. Does nothing if it is NULL. */
void mistakes_take(Mistakes *mistakes, Place place, GError **error);
void mistakes_add_all(Mistakes *mistakes, const Mistakes *more);

size_t mistakes_count(const Mistakes *mistakes);
/* The distinct messages in order of file, line and column. Borrowed. */
const GPtrArray *mistakes_messages(Mistakes *mistakes);
