/* Values as people read them: a sensible unit, and no more digits than were measured. */
#pragma once

#include "model/value.h"

/* A quantity in parts, for those who lay it out themselves. All three numbers are in the one UNIT. */
typedef struct {
    char number[40];
    char low[40], high[40]; /* empty if it has no interval */
    const char *unit;       /* "" for a plain number */
    const char *gap;        /* what stands before the unit: a no-break space, or nothing as in "85%" */
} QuantityText;

QuantityText quantity_text(const Quantity *quantity);

/* An exact number with its unit: "12.3 ms", "216,816", "85%". */
char *format_number(double number, Unit unit);
/* How long something took, to two digits: "1.2 s". */
char *format_duration(double seconds);
/* "2027-01-02 18:56:27 UTC", in the zone that is shown (model/zone.h), or in ZONE. */
char *format_instant(double seconds);
char *format_instant_in(double seconds, GTimeZone *zone);
/* "18:56:27", in the zone that is shown. */
char *format_time_of_day(double seconds);
/* Any value on one line, without its interval. */
char *format_value(const Value *value);
/* "11.9 to 12.6 ms", or NULL if it has no interval. */
char *format_interval(const Quantity *quantity);
