/* What a blocked thread waits for, as the name of a frame. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

/* "[sleep]", "[pipe]" and so on, for thread TID in system call NUMBER. The text is static. */
const char *wait_reason(pid_t tid, long number, uint64_t first_argument);
