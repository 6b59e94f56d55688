/* A notebook file, parsed. Nothing here knows what its blocks mean. */
#pragma once

#include "notebook/prose.h"

typedef struct {
    const char *path; /* as it was given; interned */
    char *folder;
    char *name;            /* the file's name without its extension */
    Setting *front_matter; /* a map */
    Prose *prose;
} Notebook;

/* The name of the notebook at PATH. */
char *notebook_name(const char *path);

/* Runs nothing, and includes only files under ROOT. Returns NULL if PATH cannot be read at all. */
Notebook *notebook_load(const char *path, const char *root, Mistakes *mistakes);
void notebook_free(Notebook *notebook);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Notebook, notebook_free)
