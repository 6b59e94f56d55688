/* Machine code as text, from objdump. */
#pragma once

#include "base/error.h"
#include "profile/span.h"

enum { LONGEST_DISASSEMBLY_BYTES = 64 << 10 };

typedef struct {
    Span span;
    char *label; /* such as ".L2", if a jump within the function leads here; otherwise "" */
    char *text;  /* with names and labels in place of addresses */
} Instruction;

/* The Instructions at SPAN of the ELF file PATH, in order. SECTION may be NULL unless the file is unlinked.
 */
GArray *disassemble(const char *path, const char *section, Span span, int64_t deadline_ns, GError **error);

/* One of a function's bodies: a compiler may clone a function, or split it into a hot and a cold part. */
typedef struct {
    Span span;
    char *symbol, *function; /* the linker's name, and demangled */
    char *section;           /* NULL if the function is only called, and comes from another file */
} Routine;

/* The Routines of the ELF file PATH. */
GArray *routines_list(const char *path, int64_t deadline_ns, GError **error);
