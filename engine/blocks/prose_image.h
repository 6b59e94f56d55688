/* The images that prose shows. */
#pragma once

#include "blocks/plan.h"

/* Whether ADDRESS lies on another machine. A page makes no request, so such an image becomes a link. */
bool prose_image_is_remote(const char *address);
/* The file that ADDRESS means where it stands, at PLACE. */
char *prose_image_path(const char *address, Place place);
/* The image at ADDRESS, relative to the file of PLACE, as a data: address. */
char *prose_image_embed(const Plan *plan, const char *address, Place place, GError **error);
