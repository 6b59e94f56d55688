/* The code in one process's address space. */
#pragma once

#include "profile/catalog.h"

typedef struct Space Space;

Space *space_new(void);
/* From the text of /proc/PID/maps. */
Space *space_from_maps(Catalog *catalog, pid_t pid, const char *maps);
/* As fork makes it. */
Space *space_copy(const Space *space);
void space_free(Space *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Space, space_free)

/* Puts BINARY, which is taken, from OFFSET on at SPAN, in place of whatever was there. */
void space_map(Space *space, Span span, uint64_t offset, Binary *binary);
/* The instruction at ADDRESS, or NULL if no code is mapped there. Valid until SPACE changes. */
const Site *space_site(const Space *space, uint64_t address);
