/* The names of the kernel's functions. */
#pragma once

#include <stdint.h>

/* Reads /proc/kallsyms, the first time only. That takes tens of milliseconds, so call it before measuring. */
void kernel_read_symbols(void);
/* The function that holds ADDRESS, or NULL, as it always is where the kernel hides its addresses. */
const char *kernel_function(uint64_t address);
