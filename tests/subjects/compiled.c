/* Makes code at run time as a JIT compiler does, names it twice in its map file, and works under it. */
#include "burn.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A function that sets up a frame pointer and calls its argument. */
#if defined(__x86_64__)
static const uint8_t code[] = {0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3};
#else
static const uint32_t code[] = {0xa9bf7bfd, 0x910003fd, 0xd63f0000, 0xa8c17bfd, 0xd65f03c0};
#endif

APART static void work(void) {
    burn(150);
}

int main(void) {
    char path[64];
    (void)snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    char *page =
        mmap(NULL, sizeof code, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    FILE *map = page == MAP_FAILED ? NULL : fopen(path, "w");
    if (!map)
        return 1;
    memcpy(page, code, sizeof code);
    __builtin___clear_cache(page, page + sizeof code);
    const char *names[] = {"first script.js:1", "second script.js:2"};
    for (int i = 0; i < 2; i++) {
        (void)fprintf(map, "%lx %zx %s\n", (unsigned long)page, sizeof code, names[i]);
        (void)fflush(map);
        ((void (*)(void (*)(void)))page)(work);
    }
    return fclose(map) != 0 || unlink(path) != 0;
}
