#include "model/random.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

uint64_t random_seed(const char *name) {
    return XXH3_64bits(name, strlen(name));
}

/* SplitMix64, by Steele, Lea and Flood. */
static uint64_t next_bits(Random *random) {
    uint64_t bits = random->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31);
}

uint64_t random_seed_mix(uint64_t seed, uint64_t number) {
    return next_bits(&(Random){seed ^ next_bits(&(Random){number})});
}

double random_uniform(Random *random) {
    return ((double)(next_bits(random) >> 12) + 0.5) * 0x1p-52;
}

size_t random_below(Random *random, size_t limit) {
    return (size_t)(((unsigned __int128)next_bits(random) * limit) >> 64);
}

/* Box and Muller's transform. */
double random_normal(Random *random) {
    double radius = sqrt(-2 * log(random_uniform(random)));
    return radius * cos(2 * M_PI * random_uniform(random));
}

/* Marsaglia and Tsang's method. */
static double random_gamma(Random *random, double shape) {
    if (shape < 1) {
        double larger = random_gamma(random, shape + 1);
        return larger * pow(random_uniform(random), 1 / shape);
    }
    double d = shape - 1.0 / 3;
    for (;;) {
        double x = random_normal(random);
        double root = 1 + x / sqrt(9 * d);
        double v = root * root * root;
        if (v > 0 && log(random_uniform(random)) < x * x / 2 + d * (1 - v + log(v)))
            return d * v;
    }
}

double random_beta(Random *random, double a, double b) {
    double x = random_gamma(random, a);
    return x / (x + random_gamma(random, b));
}

double random_student(Random *random, double degrees_of_freedom) {
    double chi_squared = 2 * random_gamma(random, degrees_of_freedom / 2);
    return random_normal(random) / sqrt(chi_squared / degrees_of_freedom);
}
