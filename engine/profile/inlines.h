/* Which functions the compiler inlined at an address, and from which lines, from DWARF debug information. */
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>
#include <stdint.h>

typedef struct Inlines Inlines;

/* DWARF is borrowed for as long as the result lives, and may be NULL. */
Inlines *inlines_new(Dwarf *dwarf);
void inlines_free(Inlines *inlines);

/* Their demangled names, outermost first; NULL without debug information. The caller frees the vector. */
char **inlines_at(Inlines *inlines, uint64_t address);

/* FILE is interned. Both are 0 where the debug information does not say. */
typedef struct {
    const char *file;
    int line;
} Position;

/* Where one function stands at an address. */
typedef struct {
    Position at;       /* the line that is running, or that calls the next inlined function */
    Position declared; /* the function's first line */
} Level;

/* A Level for the function that holds ADDRESS, then one for each name that inlines_at gives. Empty without
 * debug information. */
GArray *inlines_levels(Inlines *inlines, uint64_t address);
