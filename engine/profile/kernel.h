/* The names of the kernel's functions. */
#pragma once

#include <stdint.h>

/* Reads /proc/kallsyms, the first time only, which takes tens of milliseconds. Any thread may call it, and
 * waits for one that is already reading. */
void kernel_read_symbols(void);
/* The function that holds ADDRESS, or NULL, as it always is where the kernel hides its addresses. Reads the
 * symbols if need be. */
const char *kernel_function(uint64_t address);
