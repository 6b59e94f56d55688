/* The time of a line of mpstat, pidstat or sar. Only the banner has a date, in the locale's spelling, and a
 * line has the time of day. */
#pragma once

#include "model/value.h"
#include "readers/input.h"

typedef struct {
    double midnight_s; /* of the day it has reached, as though in UTC; NaN if the date is unknown */
    double last_s;     /* the time of day last seen */
} SysstatClock;

/* Removes the time of day that starts WORDS, as in 15:04:05 or 03:04:05 PM, and gives its seconds; or NaN. */
double sysstat_take_time(GPtrArray *words);

/* The start of the day DATE, or NaN. The option `dates` orders day and month where DATE leaves that open, and
 * failing that the habits of locales do; *GUESSED is then set. */
double sysstat_date(const char *date, bool twelve_hours, const Value *options, bool *guessed);

/* Moves CLOCK on to TIME_OF_DAY_S, past midnight if need be, and gives that in ISO 8601, without a zone. NULL
 * if the date is unknown. */
char *sysstat_clock_advance(SysstatClock *clock, double time_of_day_s);
