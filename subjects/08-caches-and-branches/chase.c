/* chase KIB STEPS: follows pointers at random through KIB kibibytes, and prints the time of one step. */
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Line {
    _Alignas(64) struct Line *next;
} Line;

/* Sattolo's shuffle makes one cycle through all the lines, so no short loop can stay in a cache. */
static void link_at_random(Line *lines, long count) {
    for (long i = 0; i < count; i++)
        lines[i].next = &lines[i];
    for (long i = count - 1; i > 0; i--) {
        Line *other = &lines[random() % i], *next = other->next;
        other->next = lines[i].next;
        lines[i].next = next;
    }
}

int main(int argc, char **argv) {
    long count = argc == 3 ? strtol(argv[1], NULL, 10) * 1024 / (long)sizeof(Line) : 0;
    Line *lines = count > 0 ? aligned_alloc(sizeof(Line), count * sizeof(Line)) : NULL;
    if (!lines)
        return 2;
    long steps = strtol(argv[2], NULL, 10);
    link_at_random(lines, count);
    const Line *at = lines;
    double start_ns = cpu_ns();
    for (long i = 0; i < steps; i++)
        at = at->next;
    /* Printing where the chase ended keeps the compiler from dropping it. */
    printf("metric: step = %.3f ns\nended at %td\n", (cpu_ns() - start_ns) / (double)steps, at - lines);
    free(lines);
    return 0;
}
