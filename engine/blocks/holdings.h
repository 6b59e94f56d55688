/* What a run holds for blocks whose work outlasts them, such as services and links. */
#pragma once

#include "blocks/block.h"

typedef struct Holdings Holdings;

Holdings *holdings_new(void);
/* Releases all that is still held, the newest first, so that a service ends before the link that it is on. */
void holdings_free(Holdings *holdings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Holdings, holdings_free)

/* Takes THING. RELEASE may wait, and may still write to OWNER's result, which is recorded only afterwards. */
void holdings_add(Holdings *holdings, const Block *owner, void *thing, GDestroyNotify release);
/* What is held for the block of KIND called NAME, or NULL. Borrowed. */
void *holdings_find(const Holdings *holdings, const Kind *kind, const char *name);
