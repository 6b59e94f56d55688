/* Meant to use 64 MiB. */
#include <stdlib.h>
#include <string.h>

int main(void) {
    size_t bytes = 64 << 20;
    char *block = malloc(bytes);
    if (block)
        memset(block, 1, bytes);
    free(block);
    return 0;
}
