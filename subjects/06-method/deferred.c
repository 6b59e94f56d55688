#include "report.h"

/* 64 bits hold the sum of 2^56 bytes, so one remainder at the end is enough. */
uint32_t checksum(const unsigned char *bytes, size_t length) {
    uint64_t sum = 0;
    for (size_t i = 0; i < length; i++)
        sum += bytes[i];
    return (uint32_t)(sum % MODULUS);
}
