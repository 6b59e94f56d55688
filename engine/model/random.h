/* Seeded random numbers that are the same on every machine and in every release, so that a record always
 * gives the same intervals. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state; /* any seed will do */
} Random;

/* A seed that depends only on NAME. */
uint64_t random_seed(const char *name);
/* A seed for a stream of its own, that depends only on SEED and NUMBER. */
uint64_t random_seed_mix(uint64_t seed, uint64_t number);

/* Above 0 and below 1. */
double random_uniform(Random *random);
size_t random_below(Random *random, size_t limit);
double random_normal(Random *random);
double random_beta(Random *random, double a, double b);
/* From Student's t distribution. */
double random_student(Random *random, double degrees_of_freedom);
