/* A block as it was written: ```{kind name key=value}, option lines, and a body. */
#pragma once

#include "notebook/setting.h"

typedef struct {
    Place place; /* of its kind */
    char *kind;
    Setting *options; /* a map of those in the header and in #| lines; a bare name is its `label` */
    char *body;       /* without the option lines */
    Place body_place; /* every line of the body starts in this column */
} Fence;

/* Whether the text after a fence's opening backticks makes it a block. */
bool fence_is_block(const char *info);

/* HEADER runs from the brace to the end of its line. A fence is returned even when ERROR is set, with as much
 * as could be read, so that one mistake does not cause others. */
Fence *fence_parse(const char *header, Place header_place, const char *contents, Place contents_place,
                   GError **error);
void fence_free(Fence *fence);
