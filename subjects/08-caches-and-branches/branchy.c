#include "sum.h"

long sum_large(const unsigned char *values, long count) {
    long sum = 0;
    for (long i = 0; i < count; i++)
        if (values[i] >= 128) {
            __asm__ volatile(""); /* Empty, but must not run otherwise. */
            sum += values[i];
        }
    return sum;
}
