#pragma once

/* The sum of those of the COUNT VALUES that are 128 or more. */
long sum_large(const unsigned char *values, long count);
