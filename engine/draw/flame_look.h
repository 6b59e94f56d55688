/* The colours and words of a flame graph's boxes. A shade is a class of templates/flame.css. */
#pragma once

#include "draw/flame_layout.h"

enum { FLAME_CHANGE_STEPS = 4 };

/* The changes of share at which red or blue deepens. They are the same for every graph, so that noise never
 * looks like a finding. */
extern const double flame_change_steps[FLAME_CHANGE_STEPS];

/* "kernel", "inlined" and so on; "" for a plain function. */
const char *flame_kind_name(FrameKind kind);

/* Depends only on the name and the kind. */
const char *flame_frame_shade(const Frame *frame);
/* STEP is from -FLAME_CHANGE_STEPS, for what shrank most, to FLAME_CHANGE_STEPS. */
const char *flame_step_shade(int step);
/* By its change if the graph has a base, and by its frame otherwise. */
const char *flame_box_shade(const FlameLayout *layout, const FlameBox *box);

/* "CPU time · 1.2 s · 1,200 samples", and how the graph departs from a plain one. */
char *flame_summary(const FlameLayout *layout, const Flame *flame);
/* The name, and on a second line "420 ms · 35.0% · 420 samples". */
char *flame_tooltip(const FlameLayout *layout, const FlameBox *box, const Flame *flame);
