/* Reads a block after freeing it, on purpose. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    long *volatile counts = calloc(8, sizeof *counts);
    free(counts);
    printf("%ld\n", counts[4]); /* NOLINT(clang-analyzer-unix.Malloc) */
    return 0;
}
