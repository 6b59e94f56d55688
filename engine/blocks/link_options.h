/* The options that shape a link: on the link's own block, and in the `link` of a block that is on it. */
#pragma once

#include "blocks/option.h"
#include "net/link.h"

extern const Option link_shape_options[];

/* Whether OPTIONS name none of delay, loss and rate. */
bool link_options_are_bare(const Value *options);
/* Fails if OPTIONS, a record of those above, do not go together. */
bool link_options_check(const Value *options, GError **error);
/* OPTIONS have passed that check, and none is unavailable. */
LinkShape link_options_shape(const Value *options);
