/* Fills a buffer again and again, and takes its checksum each time. */
#include "report.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

enum { BUFFER_BYTES = 1 << 20 };

/* Not static: the compiler would then make a copy under another name, which gprof overlooks. */
__attribute__((noinline)) void fill(unsigned char *bytes, size_t length, size_t seed) {
    for (size_t i = 0; i < length; i++)
        bytes[i] = (unsigned char)((i ^ seed) * (i >> 9));
}

int main(int argc, char **argv) {
    if (argc != 2)
        errx(2, "usage: %s MEBIBYTES", argv[0]);
    static unsigned char buffer[BUFFER_BYTES];
    unsigned long digest = 0;
    for (size_t left = strtoul(argv[1], NULL, 10); left > 0; left--) {
        fill(buffer, sizeof buffer, left);
        digest = digest * 31 + checksum(buffer, sizeof buffer);
    }
    printf("digest %lx\n", digest);
}
