/* The allow-list for HTML, SVG and MathML that perfnote did not write. */
#pragma once

#include "blocks/plan.h"

/* Markdown hands raw HTML over in pieces, and an element may open in one and close in another. */
typedef struct {
    const Plan *plan; /* for images */
    GPtrArray *open;  /* the names of the elements that are open */
} RawHtml;

RawHtml raw_html_start(const Plan *plan);
/* Appends PIECE, which stands at PLACE. Tags are written anew with their allowed attributes, comments are
 * dropped, and any other tag is shown as text. */
void raw_html_append(RawHtml *raw, GString *html, const char *piece, Place place);
/* Closes what is still open, so that it cannot swallow the rest of the page. */
void raw_html_finish(RawHtml *raw, GString *html);

/* Whether following a link to ADDRESS cannot run code. */
bool link_is_safe(const char *address);
