/* A program or library, and what is known of each instruction in it. Its tables are read when it is first
 * asked about, and each answer is kept. Counted by reference. */
#pragma once

#include "profile/cfi.h"
#include "profile/inlines.h"
#include "profile/symbols.h"

typedef struct Binary Binary;

/* One instruction. */
typedef struct {
    uint64_t offset;  /* in the file */
    uint64_t address; /* as the linker laid the file out; 0 if it could not be read */
    Binary *binary;
    Rule *rule;
    const Symbol *symbol; /* or NULL */
    char *function;       /* demangled; without a symbol, the file's name in brackets */
    char **inlined;       /* in FUNCTION, outermost first; or NULL */
    /* If OFFSET is the last byte of a call that names its target: that symbol, and demangled. Else NULL. */
    const char *callee_symbol;
    char *callee;
} Site;

/* Takes IMAGE, which is NULL if the file at PATH could not be read. DEBUG_FOLDER is where the distribution
 * keeps debug files. */
Binary *binary_new(Image *image, const char *path, const char *debug_folder);
Binary *binary_ref(Binary *binary);
void binary_unref(Binary *binary);
/* Whether there is more than one reference. */
bool binary_is_shared(const Binary *binary);

/* Lives as long as BINARY. */
const Site *binary_site(Binary *binary, uint64_t offset);

/* These two are for a binary of which a site has a symbol. The path leads to the very file that was mapped,
 * even if it has been deleted or replaced since. */
char *binary_open_path(const Binary *binary);
Inlines *binary_inlines(const Binary *binary);

/* Whether SITE is in the very function that CALLER calls, by whatever name, and not in one that it jumped
 * to. CALLER must have a callee. */
bool site_is_callee(const Site *site, const Site *caller);
