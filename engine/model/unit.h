/* Units. Every number in the engine is in base units: seconds, bytes, and their products and ratios. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* How a number likes to be shown. It never changes the number. */
typedef enum { STYLE_PLAIN, STYLE_PERCENT, STYLE_BITS, STYLE_BINARY } UnitStyle;

typedef struct {
    int8_t time, data; /* the powers of seconds and of bytes */
    uint8_t style;     /* a UnitStyle */
} Unit;

#define UNIT_NONE ((Unit){0, 0, STYLE_PLAIN})
#define UNIT_PERCENT ((Unit){0, 0, STYLE_PERCENT})
#define UNIT_SECONDS ((Unit){1, 0, STYLE_PLAIN})
#define UNIT_BYTES ((Unit){0, 1, STYLE_PLAIN})
#define UNIT_PER_SECOND ((Unit){-1, 0, STYLE_PLAIN})
#define UNIT_BYTES_PER_SECOND ((Unit){-1, 1, STYLE_PLAIN})
#define UNIT_BITS_PER_SECOND ((Unit){-1, 1, STYLE_BITS})

/* Reads "ms", "%", "/s" or "Gbit/s". A number in that unit, times *FACTOR, is in base units. The error for an
 * ambiguous spelling such as "KB" offers the choices. */
bool unit_parse(const char *text, Unit *unit, double *factor, GError **error);
/* Whether TEXT starts with such a spelling, as "KB" and "Mb/s" do. */
bool unit_is_ambiguous(const char *text);

bool unit_same_dimension(Unit a, Unit b);
bool unit_is_plain(Unit unit);
/* The unit of a product of A and B to the POWER: 1 multiplies, -1 divides. Its powers must fit. */
Unit unit_combine(Unit a, Unit b, int power);

/* "s", "B/s", "1/s", or "" for a plain number. Interned. */
const char *unit_base_name(Unit unit);
/* For messages: "a time", "a size", "a plain number". Interned. */
const char *unit_description(Unit unit);

/* A unit for people: a number in base units, divided by FACTOR, is shown with NAME. */
typedef struct {
    const char *name; /* interned; "" for a plain number */
    double factor;
} Scale;

/* The scale that suits numbers of about MAGNITUDE. */
Scale unit_scale(Unit unit, double magnitude);
