/* Saves a record, and waits until it is safe on the disk. The file never grows past 4 KiB. */
#include "mystery.h"

#include <err.h>
#include <fcntl.h>
#include <unistd.h>

const int threads = 1;

void work(void) {
    static const char record[4096] = "saved";
    int file = open("journal", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (file < 0 || write(file, record, sizeof record) != sizeof record || fsync(file) != 0)
        err(1, "journal");
    close(file);
}
