/* From a linker's names to a programmer's. */
#pragma once

/* The function that SYMBOL belongs to: C++ and Rust are demangled, without parameters or hashes, and a
 * version (@GLIBC_2.14) or a compiler's suffix (.constprop.0, .cold) is dropped. The caller frees it. */
char *demangle(const char *symbol);
