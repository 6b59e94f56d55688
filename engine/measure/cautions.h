/* Signs that a sample of times should not be taken at its word. Each test asks for an effect that is both
 * unlikely by chance and large enough to matter. */
#pragma once

#include <stddef.h>

typedef enum { CAUTION_NONE, CAUTION_DRIFT, CAUTION_TWO_MODES, CAUTION_OUTLIERS } Caution;

/* The first that applies to RUNS, which are in the order measured. */
Caution caution_for(const double *runs, size_t count);
