#include "sum.h"

long sum_large(const unsigned char *values, long count) {
    long sum = 0;
    for (long i = 0; i < count; i++)
        if (values[i] >= 128) {
            sum += values[i];
        }
    return sum;
}
