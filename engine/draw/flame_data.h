/* A whole layout as three pieces of JSON for templates/flame-tree.js, which describes them. */
#pragma once

#include "draw/flame_layout.h"

typedef struct {
    char *key;       /* names, shades, units and totals; text that needs escaping */
    char *boxes;     /* one array of integers, which needs none */
    char *functions; /* likewise */
} FlameData;

/* NARROWEST is the share of the picture's width under which a box is not drawn. */
FlameData flame_data(const FlameLayout *layout, const Flame *flame, double narrowest);
void flame_data_clear(FlameData *data);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FlameData, flame_data_clear)
