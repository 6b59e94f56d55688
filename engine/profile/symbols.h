/* The functions of one ELF file. Names are the linker's, and live as long as the images. */
#pragma once

#include "profile/image.h"
#include "profile/span.h"

typedef enum {
    SYMBOL_FUNCTION,
    SYMBOL_RESOLVER, /* of an IFUNC: picks the version of strlen, say, that suits the processor */
    SYMBOL_STUB,     /* in the PLT; it has the name of the function that it leads to */
} SymbolKind;

typedef struct {
    Span span;
    const char *name;
    SymbolKind kind;
    unsigned obscurity; /* of the names for one address, the least obscure is shown */
} Symbol;

typedef struct Symbols Symbols;

/* DEBUG_FILE may be NULL. Both are borrowed for as long as the result lives. */
Symbols *symbols_new(Image *image, Image *debug_file);
void symbols_free(Symbols *symbols);

/* The function that holds ADDRESS, or NULL: never a mere neighbour. */
const Symbol *symbols_find(const Symbols *symbols, uint64_t address);
/* Whether NAME is among the names of SYMBOL, which symbols_find returned. */
bool symbols_is_alias(const Symbols *symbols, const Symbol *symbol, const char *name);
/* The name of the function called by the instruction before RETURN_ADDRESS; NULL if it does not say. */
const char *symbols_callee(const Symbols *symbols, uint64_t return_address);
