/* Round places on an axis, and their labels. Each function divides the range into at most about PARTS, and
 * sets the note for the axis's title. */
#pragma once

#include "draw/chart_axis.h"

void ticks_of_quantities(Axis *axis, int parts);
void ticks_of_powers(Axis *axis, int parts);
void ticks_of_instants(Axis *axis, int parts);

/* Takes TEXT. */
void ticks_add(Axis *axis, double at, char *text);
/* 1, 2 or 5 times a power of ten, and no less than LEAST. */
double round_step(double least);
/* The same for seconds, in steps that a clock shows: 15 s, 5 min, 6 h. */
double clock_step_s(double least_s);
/* Brief names for the COUNT sorted instants AT, of which there is at least one. What they leave out becomes
 * the axis's note. NULL if two would be alike. */
Column *ticks_name_instants(Axis *axis, const double *at, size_t count);
