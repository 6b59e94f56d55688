/* The charts that a reader's View asks for. */
#pragma once

#include "blocks/display.h"
#include "readers/reader.h"

/* Shows those that suit the table VALUE and the tables among its fields. */
bool display_reading_plots(Display *display, const Value *value, const View *view, GError **error);
