/* pages small|huge MIB STEPS: times the first touch of an array, and then a random walk through it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { HUGE_PAGE_BYTES = 2 << 20, SMALL_PAGE_BYTES = 4096 };

typedef struct {
    _Alignas(64) size_t next;
} Line;

static double cpu_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* madvise is only a request. This is what the kernel granted. */
static void print_promoted(void) {
    FILE *file = fopen("/proc/self/smaps_rollup", "r");
    if (!file)
        return;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (strncmp(line, "AnonHugePages:", 14) == 0)
            printf("metric: promoted = %ld KiB\n", strtol(line + 14, NULL, 10));
    fclose(file);
}

int main(int argc, char **argv) {
    size_t bytes = argc == 4 ? strtoul(argv[2], NULL, 10) << 20 : 0, count = bytes / sizeof(Line);
    if (bytes < HUGE_PAGE_BYTES || (count & (count - 1))) {
        fputs("usage: pages small|huge MIB STEPS, where MIB is a power of two from 2 up\n", stderr);
        return 2;
    }
    Line *lines = aligned_alloc(HUGE_PAGE_BYTES, bytes);
    if (!lines)
        return 1;
    madvise(lines, bytes, strcmp(argv[1], "huge") == 0 ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);

    double start_ns = cpu_ns();
    for (size_t i = 0; i < count; i += SMALL_PAGE_BYTES / sizeof(Line))
        ((volatile Line *)lines)[i].next = 0;
    printf("metric: touch = %.0f ns\n", cpu_ns() - start_ns);
    print_promoted();

    /* By the Hull-Dobell theorem, this map visits every line once before it repeats. */
    for (size_t i = 0; i < count; i++)
        lines[i].next = (i * 1664525 + 1013904223) & (count - 1);
    long steps = strtol(argv[3], NULL, 10);
    size_t at = 0;
    start_ns = cpu_ns();
    for (long i = 0; i < steps; i++)
        at = ((volatile Line *)lines)[at].next;
    printf("metric: step = %.3f ns\n", (cpu_ns() - start_ns) / (double)steps);
    free(lines);
    return 0;
}
