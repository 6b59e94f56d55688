/* Blocks that execute together: a partner, and the companions that say `during=` its name. They follow each
 * other, in any order and with no other executing block between them, and all execute where the first stands.
 */
#pragma once

#include "blocks/plan.h"

/* The block that BLOCK runs during, or NULL. */
const Block *company_partner(const Plan *plan, const Block *block);
/* The blocks that execute with BLOCK, and BLOCK itself, in order; just that one if it executes alone. */
GPtrArray *company_of(const Plan *plan, const Block *block);
/* Fails, with a place, if BLOCK's `during` cannot be honoured. */
bool company_check(const Plan *plan, const Block *block, GError **error);
