/* Syntax highlighting. */
#pragma once

#include <glib.h>

/* Appends CODE as escaped HTML, with a span around each token that the language colours. An unknown language,
 * or NULL, colours nothing. */
void highlight_append(GString *html, const char *code, const char *language_name);
