#include "report.h"

uint32_t checksum(const unsigned char *bytes, size_t length) {
    uint32_t sum = 0;
    for (size_t i = 0; i < length; i++)
        sum = (sum + bytes[i]) % MODULUS;
    return sum;
}
