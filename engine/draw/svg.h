/* Makes SVG from gnuplot, a cache or a stranger's record fit for a page. */
#pragma once

#include "base/error.h"

/* Appends SVG as one <svg> element, valid both inline and as a file. It keeps only what an allow-list names,
 * refers to nothing outside itself, starts every id with ID_PREFIX, scales to its container, follows the
 * page's theme, and has TITLE as its accessible name. */
bool svg_append_clean(GString *out, const char *svg, const char *id_prefix, const char *title,
                      GError **error);
