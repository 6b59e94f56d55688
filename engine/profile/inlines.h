/* Which functions the compiler inlined at an address, from DWARF debug information. */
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
