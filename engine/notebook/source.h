/* Markdown text that knows where each of its lines came from. */
#pragma once

#include "base/mistakes.h"

typedef struct Source Source;

Source *source_new(void);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* Adds the lines of TEXT, each of which starts in the column of START. A line `{{< include FILE >}}` outside
 * a fence is replaced by that file, which must lie under ROOT. Lines past the stated limits are left out. */
void source_append(Source *source, const char *text, Place start, const char *root, Mistakes *mistakes);

/* The paths of the files that were included. */
const GPtrArray *source_included(const Source *source);

const char *source_text(const Source *source);
/* The start of LINE, counted from 1; the end of the text if there is no such line. */
const char *source_line(const Source *source, int line);
/* The place of the character AT, within source_text. */
Place source_place(const Source *source, const char *at);

/* The text of a notebook or of a file that it includes. */
char *source_read(const char *path, GError **error);
/* The length of the front matter that TEXT starts with, both of its --- lines included; or 0. */
size_t front_matter_length(const char *text);
