/* The student's edition of a notebook: the files that it needs, without any solution. Making one executes
 * nothing and writes nothing. */
#pragma once

#include "blocks/plan.h"

typedef enum {
    EDITION_HANDOUT,    /* adds an empty author, id and answers, where there are none */
    EDITION_SUBMISSION, /* adds nothing */
} EditionPurpose;

typedef struct {
    char *path;    /* from the deepest folder that holds them all, so without ".." */
    GBytes *bytes; /* exactly the file's own, unless IS_CHANGED */
    bool is_changed, is_executable;
} EditionFile;

typedef struct {
    char *folder;     /* absolute: where the paths start */
    char *notebook;   /* the path of the notebook among FILES */
    char *answers;    /* that of the plan's file of answers, or NULL */
    GPtrArray *files; /* of EditionFile, in the order of their paths */
} Edition;

/* PLAN must be free of mistakes. Returns NULL if it adds to MISTAKES: for a solution marker without its
 * partner, a file outside the plan's root, or more than 256 MiB. */
Edition *edition_new(const Plan *plan, EditionPurpose purpose, Mistakes *mistakes);
void edition_free(Edition *edition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edition, edition_free)
