/* Which processes and threads there are, from /proc. The arrays are of pid_t, as things stand now. */
#pragma once

#include <glib.h>
#include <sys/types.h>

GArray *all_processes(void);
GArray *threads_of(pid_t pid);
/* The processes that THREAD has started or adopted. */
GArray *children_of(pid_t thread);
/* All processes below PID, parents before their children. */
GArray *descendants_of(pid_t pid);

/* The file NAME of /proc/PID, or of that process's THREAD, as file_read_kernel gives it. */
char *process_file_read(pid_t pid, const char *name);
char *thread_file_read(pid_t pid, pid_t thread, const char *name);

/* The text of a file /proc/PID/stat from its third field on, which is the state; or NULL. STAT may be NULL.
 */
const char *stat_fields(const char *stat);
/* The field of FIELDS that has this NUMBER in proc(5), or 0. */
double stat_number(const char *fields, size_t number);

/* The letter that ps shows for THREAD; 'X' if it is gone. */
char thread_state(pid_t thread);
/* Seconds since the start of the tick of _SC_CLK_TCK in which THREAD was born; since boot if it is gone. */
double thread_age_s(pid_t thread);
