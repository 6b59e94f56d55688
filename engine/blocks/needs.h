/* What this machine can do. `needs=` and `perfnote doctor` both ask here. */
#pragma once

#include "os/process.h"

typedef struct {
    const char *name;
    const char *summary;
    bool (*probe)(GError **error); /* ERROR gives the reason and the remedy */
} Ability;

/* Ends with an empty row. */
extern const Ability abilities[];

/* Whether NEED, an ability, a C header, a shared library or else a program, is there for commands like
 * CONTEXT. */
bool need_is_met(const char *need, const Command *context, GError **error);
