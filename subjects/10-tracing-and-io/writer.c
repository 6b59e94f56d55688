/* writer buffered|direct|synced|grouped COUNT: writes COUNT blocks to the first 4 MiB of "journal". */
#include <err.h>
#include <fcntl.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clock.h"

enum { BLOCK_BYTES = 4096, FILE_BLOCKS = 1024, GROUP_BLOCKS = 50 };

int main(int argc, char **argv) {
    if (argc != 3)
        errx(2, "usage: writer buffered|direct|synced|grouped COUNT");
    bool direct = strcmp(argv[1], "direct") == 0;
    bool synced = strcmp(argv[1], "synced") == 0;
    bool grouped = strcmp(argv[1], "grouped") == 0;
    long count = strtol(argv[2], NULL, 10);

    /* O_DIRECT wants the buffer, the length and the offset aligned. */
    static alignas(BLOCK_BYTES) char block[BLOCK_BYTES];
    memset(block, 'x', sizeof block);
    int fd = open("journal", O_WRONLY | O_CREAT | (direct ? O_DIRECT : 0), 0600);
    if (fd < 0)
        err(1, "open");

    double start = now_seconds();
    for (long i = 1; i <= count; i++) {
        if (pwrite(fd, block, sizeof block, (i - 1) % FILE_BLOCKS * BLOCK_BYTES) != sizeof block)
            err(1, "pwrite");
        bool group_ends = grouped && (i % GROUP_BLOCKS == 0 || i == count);
        if ((synced || group_ends) && fdatasync(fd) != 0)
            err(1, "fdatasync");
    }
    printf("metric: per_write = %.2f us\n", (now_seconds() - start) * 1e6 / (double)count);
    return close(fd) != 0;
}
