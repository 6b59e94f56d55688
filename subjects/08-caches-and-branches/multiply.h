#pragma once

/* Adds the product of A and B to C. Each is N by N, stored row after row. */
void multiply(long n, const double *a, const double *b, double *restrict c);
