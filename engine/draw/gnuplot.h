/* Runs gnuplot. Figures come back as it wrote them: see draw/svg.h. */
#pragma once

#include "os/process.h"

/* It starts with the first figure, and again after one that failed. No figure affects the next. */
typedef struct Gnuplot Gnuplot;

Gnuplot *gnuplot_new(void);
void gnuplot_free(Gnuplot *gnuplot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gnuplot, gnuplot_free)

/* SCRIPT is from chart_script. */
char *gnuplot_draw(Gnuplot *gnuplot, const char *script, int64_t deadline_ns, GError **error);

typedef struct {
    const char *text;
    const char *prelude; /* datablocks, or NULL */
    Place place;         /* of TEXT, for errors */
    const char *folder;
    const char *const *environment; /* NULL: the engine's own */
    int64_t deadline_ns;
} GnuplotScript;

/* Runs an author's script in the look of the other charts. An error reads on from the block's name. */
char *gnuplot_run(Gnuplot *gnuplot, const GnuplotScript *script, GError **error);
/* What it printed for the last figure, which must have been drawn. */
char *gnuplot_transcript(Gnuplot *gnuplot);
