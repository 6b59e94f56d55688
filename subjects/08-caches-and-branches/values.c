/* values sorted|shuffled COUNT VISITS: sums COUNT random bytes over and over, until VISITS have been read. */
#include "sum.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A counting sort, because qsort would mispredict more branches than the loop that we study. */
static void sort(unsigned char *values, long count) {
    long tally[256] = {0};
    for (long i = 0; i < count; i++)
        tally[values[i]]++;
    for (int value = 0; value < 256; values += tally[value++])
        memset(values, value, tally[value]);
}

int main(int argc, char **argv) {
    long count = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    unsigned char *values = count > 0 ? malloc(count) : NULL;
    if (!values)
        return 2;
    for (long i = 0; i < count; i++)
        values[i] = (unsigned char)(random() >> 16);
    if (strcmp(argv[1], "sorted") == 0)
        sort(values, count);
    long visits = strtol(argv[3], NULL, 10), visited = 0, sum = 0;
    double start_ns = cpu_ns();
    for (; visited < visits; visited += count)
        sum += sum_large(values, count);
    printf("metric: visit = %.3f ns\nsum %ld\n", (cpu_ns() - start_ns) / (double)visited, sum);
    free(values);
    return 0;
}
