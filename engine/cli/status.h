/* How a command ends, and what it says on standard error. */
#pragma once

#include "base/mistakes.h"

/* In order of gravity. */
typedef enum {
    STATUS_WELL,
    STATUS_PROBLEM, /* a block failed, a check did not hold, or a result is stale */
    STATUS_INVALID, /* the call or the notebook is wrong, and nothing ran */
} Status;

Status status_worse(Status a, Status b);

/* Prints a line. Control characters in it are shown, not obeyed, since it may quote a stranger's notebook. */
void say_line(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The same, after the program's name. */
#define say(format, ...) say_line("perfnote: " format, ##__VA_ARGS__)

/* Prints ERROR, and returns STATUS. */
Status say_error(const GError *error, Status status);
/* Prints MISTAKES, and returns STATUS if there are any. */
Status say_mistakes(Mistakes *mistakes, Status status);
