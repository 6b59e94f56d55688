/* A Markdown text, with the parts that perfnote acts on picked out and located. */
#pragma once

#include "notebook/fence.h"
#include "notebook/markdown.h"
#include "notebook/source.h"

typedef enum { PART_BLOCK, PART_CALC, PART_MATHS, PART_DISPLAY_MATHS, PART_REFERENCE, PART_IMAGE } PartType;

typedef struct {
    PartType type;
    size_t node; /* its index among the markdown_nodes of the source's text */
    Place place;
    char *text;   /* the expression, TeX, "fig-NAME" or image's address; NULL for a block */
    Fence *fence; /* BLOCK */
} Part;

typedef struct {
    Source *source;
    GArray *parts; /* of Part, in order */
} Prose;

/* The arguments are source_append's. */
Prose *prose_parse(const char *text, Place start, const char *root, Mistakes *mistakes);
void prose_free(Prose *prose);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prose, prose_free)

const Part *prose_part(const Prose *prose, size_t index);
