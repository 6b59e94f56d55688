/* Steps a random number generator, which lives in one register. */
#include "mystery.h"

#include <stdint.h>

const int threads = 1;

static volatile uint64_t result = 1;

void work(void) {
    uint64_t state = result;
    for (int i = 0; i < 1000000; i++) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
    }
    result = state;
}
