/* matrices N: multiplies two N by N matrices, and prints a checksum of the product. */
#include "multiply.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    long n = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    double *a = n > 0 ? calloc(3 * n * n, sizeof *a) : NULL;
    if (!a)
        return 2;
    double *b = a + n * n, *c = b + n * n;
    /* Small whole numbers, so that no sum is rounded. */
    for (long i = 0; i < n * n; i++) {
        a[i] = (double)(i % 7);
        b[i] = (double)(i % 11);
    }
    multiply(n, a, b, c);
    double checksum = 0;
    for (long i = 0; i < n * n; i++)
        checksum += c[i] * (double)(i % 13);
    printf("%.0f\n", checksum);
    free(a);
    return 0;
}
