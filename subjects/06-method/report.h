#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MODULUS = 65521 };

void fill(unsigned char *bytes, size_t length, size_t seed);
/* The sum of the bytes, modulo MODULUS. */
uint32_t checksum(const unsigned char *bytes, size_t length);
