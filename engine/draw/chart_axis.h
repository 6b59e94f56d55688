/* An axis of a chart: its range, its ticks and its title. */
#pragma once

#include "model/column.h"

typedef enum { AXIS_QUANTITIES, AXIS_INSTANTS, AXIS_CATEGORIES } AxisKind;

typedef enum { SPACING_SUITABLE, SPACING_LINEAR, SPACING_LOGARITHMIC } Spacing;

typedef struct {
    double at;
    char *text;
} Tick;

typedef struct {
    AxisKind kind;
    Unit unit;
    char *name;
    Spacing asked;
    bool logarithmic;
    bool fixed; /* the author gave the range */
    double least_positive;
    double floor;     /* on a logarithmic axis, where values of zero or less are drawn; 0 if there are none */
    GTimeZone *zone;  /* of instants */
    bool fractional;  /* some value is not a whole number */
    double low, high; /* in base units, or indices into CATEGORIES */
    GPtrArray *categories; /* of char * */
    GArray *ticks;         /* of Tick */
    char *note;            /* for the title: the unit or the date of the ticks */
} Axis;

Axis axis_empty(void);
void axis_clear(Axis *axis);

/* Makes the words of TEXTS its categories. */
void axis_set_categories(Axis *axis, const Column *texts);
/* Widens the range to VALUE, unless that is NaN. */
void axis_include(Axis *axis, double value);
/* Makes the axis logarithmic if the author asked for that, or left it open and it SUITS positive values. */
void axis_choose_spacing(Axis *axis, bool suits);
/* Whether its values are positive and span two powers of ten. */
bool axis_spans_decades(const Axis *axis);
/* Where VALUE is drawn: itself, unless a logarithmic axis has no place for it. */
double axis_place(const Axis *axis, double value);
/* Chooses ticks that fit in LENGTH_PX, and leaves some room at the ends of the range. */
void axis_divide(Axis *axis, double length_px, bool horizontal);
/* The same, with ticks at the COUNT sorted VALUES of a sweep. False if their labels would collide. */
bool axis_divide_at(Axis *axis, const double *values, size_t count, double length_px);

/* Where VALUE lies: 0 at the low end, 1 at the high end. */
double axis_fraction(const Axis *axis, double value);
/* The inverse. */
double axis_value_at(const Axis *axis, double fraction);
double axis_widest_category_px(const Axis *axis);
double axis_widest_tick_px(const Axis *axis);
/* "wall (ms)". */
char *axis_title(const Axis *axis);
/* Sets the range and ticks of gnuplot's axis LETTER. */
void axis_append(GString *script, const Axis *axis, char letter);
