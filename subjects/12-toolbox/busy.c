/* Reserves some memory, touches a part of it, and then computes until it is stopped. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: busy RESERVED_BYTES TOUCHED_BYTES\n", stderr);
        return 2;
    }
    size_t reserved = strtoull(argv[1], NULL, 10), touched = strtoull(argv[2], NULL, 10);
    if (touched > reserved)
        return 2;
    volatile char *memory = malloc(reserved);
    if (!memory)
        return 1;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t at = 0; at < touched; at += page)
        memory[at] = 1;
    puts("ready");
    fflush(stdout);
    for (;;)
        memory[0] = 1;
}
