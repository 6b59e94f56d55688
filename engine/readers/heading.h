/* Headings as people and tools write them, made into names that expressions can use. */
#pragma once

#include "model/unit.h"

/* "Mean Latency" gives mean_latency, and "L1-dcache-loads" l1_dcache_loads. Empty if TEXT has no letter or
 * digit. */
char *heading_name(const char *text);

/* A unit as a file spells it: a number in it, times FACTOR, is in base units. */
typedef struct {
    Unit unit;
    double factor; /* 0 if no unit was given */
} WrittenUnit;

/* As unit_parse, with the spellings of other tools too: "msec", "req/s", "Mbps", "bytes". */
bool written_unit_parse(const char *text, WrittenUnit *written, GError **error);

/* The name in a heading such as "Latency (ms)" or "latency [ms]", and its unit. Brackets that hold no unit
 * stay in the name. ERROR is set, beside the name, if they hold an ambiguous one. */
char *heading_parse(const char *text, WrittenUnit *written, GError **error);
