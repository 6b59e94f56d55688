/* What a flame graph shows, before it is SVG: a flat list of boxes, depth first, with siblings by name. A box
 * starts where its previous sibling ends, or else where its parent starts, so it needs no coordinates.
 *
 * The first box is "all". A differential graph may have a second root, "vanished", under the stacks that only
 * the base has. */
#pragma once

#include "draw/flame.h"

enum {
    /* Of a larger tree, only this many of the heaviest boxes are kept under each root. */
    FLAME_MOST_BOXES = 50000,
    /* The most rows in a picture. Zooming in reaches those above. */
    FLAME_MOST_ROWS = 128,
};

typedef struct {
    uint32_t depth; /* 0 for a root */
    uint32_t frame; /* an index into the layout's frames */
    Tally tally;    /* of the stacks through it; nothing if they vanished */
    double before;  /* their weight in the base */
    double self;    /* the weight of the stacks that end at it */
} FlameBox;

/* Shares of the whole profile, whatever is focused on or left out of the boxes. */
typedef struct {
    uint32_t frame;
    double self, total;
    double self_before; /* of the base */
} FlameFunction;

typedef struct {
    GArray *boxes;       /* of FlameBox */
    GArray *frames;      /* of Frame: those that are used, with clean names */
    GArray *functions;   /* of FlameFunction */
    Tally whole;         /* of the profile, whatever the focus; shares are of this */
    double whole_before; /* likewise of the base, or 0 if there is none */
    double par;          /* the weight in the base that is drawn as wide as the whole profile */
    double width;        /* the sum of the roots' widths */
    bool pruned;         /* FLAME_MOST_BOXES was reached */
} FlameLayout;

/* NULL unless FLAME has stacks and is comparable. */
FlameLayout *flame_layout_new(const Flame *flame, GError **error);
void flame_layout_free(FlameLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlameLayout, flame_layout_free)

const FlameBox *flame_box(const FlameLayout *layout, size_t index);
const Frame *flame_frame(const FlameLayout *layout, size_t index);
/* Its share of the profile or, if it vanished, of the par. */
double flame_box_width(const FlameLayout *layout, const FlameBox *box);
