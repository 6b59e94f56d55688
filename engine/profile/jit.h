/* The names that a just-in-time compiler gives its code, in /tmp/perf-PID.map. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

typedef struct JitMap JitMap;

/* The file need not exist yet. One last written before BORN_DATE_S is an earlier process's, and is ignored.
 */
JitMap *jit_map_new(pid_t pid, double born_date_s);
void jit_map_free(JitMap *map);

/* Reads the lines that have been added since the last call. */
void jit_map_refresh(JitMap *map);
/* The latest name for the code at ADDRESS, or NULL. Valid until the next refresh. */
const char *jit_map_find(const JitMap *map, uint64_t address);
