/* Runs gnuplot. */
#pragma once

#include "os/process.h"

typedef struct {
    const char *script; /* from chart_script */
    char *svg;          /* set by gnuplot_draw, as gnuplot wrote it (see draw/svg.h); the caller frees it */
    GError *error;      /* set instead of SVG */
} Plot;

/* Draws all PLOTS with one start of gnuplot. One that fails does not spoil the others. */
void gnuplot_draw(Plot *plots, size_t count);

/* Runs an author's SCRIPT in the look of the other charts, after PRELUDE (datablocks). COMMAND gives the
 * folder, environment and capture; its argv is ignored. An error in the script is located from PLACE. Returns
 * SVG. */
char *gnuplot_run(const char *prelude, const char *script, Place place, const Command *command,
                  int64_t deadline_ns, GError **error);
