/* The sources of a c block as a page may show them, whole or against those of another. */
#pragma once

#include "blocks/display.h"

typedef struct {
    char *name; /* of its file, without the folder; NULL for the block's body */
    char *text; /* without solutions, unless the display has them */
} SubjectSource;

/* Its SubjectSources: from the record, or else from the files that may be put on a page. */
GArray *c_subject_sources(const Outcome *outcome, const Display *display);

/* The c block that the option `diff` names. NULL if there is no such option, or on a mistake in it. */
const Block *c_subject_base(const Outcome *outcome, const Plan *plan, GError **error);
/* The unified diff that turns the sources of BASE into those of OUTCOME. Empty if they are the same. */
char *c_subject_diff(const Outcome *outcome, const Outcome *base, const Display *display);
