/* The option `sweep`: variables, each with a list of values, and the points that are their combinations. */
#pragma once

#include "blocks/block.h"

enum { MOST_POINTS = 500 };

typedef struct {
    Value *variables; /* a record; empty without a sweep */
    Value *options;   /* the block's, evaluated with those variables */
} Point;

/* A record with a list for each variable of SETTING; or unavailable, if one of the values is. While a
 * notebook is checked, a list may hold stand-ins. */
Value *sweep_evaluate(const Setting *setting, const Scope *scope, GError **error);

/* An array of at least one Point, in which the last variable changes fastest. */
GArray *sweep_points(const Block *block, const Scope *scope, Mistakes *mistakes);
const Point *point_at(const GArray *points, size_t index);
