/* Users' text in a gnuplot script. */
#pragma once

#include <glib.h>

/* Appends TEXT as a string constant, which is only ever text in a command and in a datablock. */
void chart_append_string(GString *script, const char *text);

/* An estimate of the room that TEXT needs. */
double chart_text_width_px(const char *text);
/* TEXT on one line, with its middle left out if it is wider than WIDTH_PX. */
char *chart_text_fit(const char *text, double width_px);
