/* An axis of a chart: its range, its ticks and its title. */
#pragma once

#include "model/unit.h"

typedef enum { AXIS_QUANTITIES, AXIS_INSTANTS, AXIS_CATEGORIES } AxisKind;

typedef struct {
    double at;
    char *text;
} Tick;

typedef struct {
    AxisKind kind;
    Unit unit;
    char *name;
    bool logarithmic;
    bool fractional;       /* some value is not a whole number */
    double low, high;      /* in base units, or indices into CATEGORIES */
    GPtrArray *categories; /* of char * */
    GArray *ticks;         /* of Tick */
    char *note;            /* for the title: the unit or the date of the ticks */
} Axis;

Axis axis_empty(void);
void axis_clear(Axis *axis);

/* Widens the range to VALUE, unless that is NaN. */
void axis_include(Axis *axis, double value);
/* Chooses ticks that fit in LENGTH_PX, and leaves some room at the ends of the range. */
void axis_divide(Axis *axis, double length_px, bool horizontal);
/* The same, with ticks at the COUNT sorted VALUES of a sweep, on a logarithmic scale if they grow by factors.
 * False if their labels would collide. */
bool axis_divide_at(Axis *axis, const double *values, size_t count, double length_px);

/* Where VALUE lies: 0 at the low end, 1 at the high end. */
double axis_fraction(const Axis *axis, double value);
double axis_widest_tick_px(const Axis *axis);
/* "wall (ms)". */
char *axis_title(const Axis *axis);
/* Sets the range and ticks of gnuplot's axis LETTER. */
void axis_append(GString *script, const Axis *axis, char letter);
