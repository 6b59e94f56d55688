/* Finds the file behind a mapping, and shares it between the processes that map it. A path alone is not
 * trusted, because a notebook may rebuild or delete a program while it is profiled. */
#pragma once

#include "profile/binary.h"

#include <sys/types.h>

/* What the kernel says of a mapped file. */
typedef struct {
    const char *path; /* or "[vdso]", "//anon" and the like */
    const uint8_t *build_id;
    size_t build_id_bytes; /* 0 if it is known by INODE instead */
    uint64_t inode;
} MappedFile;

typedef struct Catalog Catalog;

/* DEBUG_FOLDER is where the distribution keeps debug files; NULL means /usr/lib/debug. */
Catalog *catalog_new(const char *debug_folder);
void catalog_free(Catalog *catalog);

/* A new reference to FILE, which process PID has mapped. If it is gone, the result names no function. */
Binary *catalog_find(Catalog *catalog, pid_t pid, const MappedFile *file);
