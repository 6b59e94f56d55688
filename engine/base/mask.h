/* Keeps the home path and secrets out of what is stored and shown. */
#pragma once

#include <glib.h>

typedef struct Mask Mask;

/* A mask for the home path and the host name. */
Mask *mask_new(void);
void mask_free(Mask *mask);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mask, mask_free)

/* Also hides SECRET, and each of its lines, behind [NAME]. */
void mask_add(Mask *mask, const char *name, const char *secret);

char *mask_apply(const Mask *mask, const char *text);
