/* Takes a fresh buffer from the kernel for each round, which must then find and clear every page of it. */
#include "mystery.h"

#include <err.h>
#include <stddef.h>
#include <sys/mman.h>

enum { BUFFER_BYTES = 64 << 20, PAGE_BYTES = 4096 };

const int threads = 1;

void work(void) {
    char *buffer = mmap(NULL, BUFFER_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (buffer == MAP_FAILED)
        err(1, "mmap");
    /* Small pages, so that it behaves alike whatever the machine's setting for huge ones. */
    madvise(buffer, BUFFER_BYTES, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < BUFFER_BYTES; at += PAGE_BYTES)
        buffer[at] = 1;
    munmap(buffer, BUFFER_BYTES);
}
