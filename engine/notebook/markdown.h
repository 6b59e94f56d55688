/* cmark-gfm, set up for notebooks. */
#pragma once

#include <cmark-gfm.h>
#include <glib.h>
#include <stdbool.h>

/* $maths$, $$maths$$ and @fig-NAME come out as code spans that start with these. A control character marks
 * them, since no author types one. */
#define MARKDOWN_MATHS "\001m"
#define MARKDOWN_DISPLAY_MATHS "\001d"
#define MARKDOWN_REFERENCE "\001r"

cmark_node *markdown_parse(const char *text);
/* Raw HTML in the tree is passed through: the caller has made it safe. */
void markdown_append_html(GString *html, cmark_node *root);

/* ROOT's nodes in the order of the text. The tree may be changed while this list is walked. */
GPtrArray *markdown_nodes(cmark_node *root);

bool markdown_is_block(cmark_node *node);
/* Frees NODE, and puts HTML in its place. */
void markdown_replace_with_html(cmark_node *node, const char *html);
