/* An ELF file, addressed as its linker laid it out. It is read and never mapped, so one that is overwritten
 * meanwhile cannot bring the engine down with SIGBUS. */
#pragma once

#include "profile/arch.h"

#include <gelf.h>

typedef struct {
    int fd;
    Elf *elf;
    uint64_t entry_point;
    GArray *segments;     /* of GElf_Phdr */
    GBytes *build_id;     /* or NULL */
    GArray *unwind_index; /* private */
} Image;

/* Takes FD, which may be -1. NULL unless it is an ELF file. */
Image *image_new(int fd);
Image *image_open(const char *path);
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

/* The address of the code at OFFSET in the file, or 0 if there is none. */
uint64_t image_address(const Image *image, uint64_t offset);
/* Fills BUFFER from ADDRESS. The result is empty unless the file holds all LENGTH bytes. */
Code image_read(const Image *image, uint64_t address, void *buffer, size_t length);
/* The size of the function that starts at ADDRESS according to the unwind tables, or 0. */
uint64_t image_function_bytes(Image *image, uint64_t address);

/* The file of debug information that IMAGE, found at PATH, links to and that lies beside it; or NULL. */
Image *image_linked_debug_file(const Image *image, const char *path);
/* The one that a distribution's debug package installed under FOLDER, or NULL. */
Image *image_packaged_debug_file(const Image *image, const char *folder);
