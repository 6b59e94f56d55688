/* Runs the helper `examiner` inside bubblewrap: no network, a read-only system, none of the user's files or
 * variables, and caps on what it uses. */
#pragma once

#include "course/rerun.h"

typedef struct {
    RerunLimits limits;        /* without zeros */
    const char *const *hidden; /* real paths of folders to cover, if the system holds them; ends with NULL */
} Sandbox;

#define SANDBOX_INPUT "/tmp/input"
#define SANDBOX_HOME "/tmp/home"

/* Fails, with the remedy, unless a sandbox can be made on this machine. */
bool sandbox_check(const Sandbox *sandbox, GError **error);

/* Runs `examiner inside` as process 1, with a copy of the file INPUT at SANDBOX_INPUT. If the result is
 * RERUN_MEASURED, *OUTPUT is its standard output; otherwise ERROR says why not. */
RerunState sandbox_run(const Sandbox *sandbox, const char *input, GBytes **output, GError **error);

/* The command line `examiner STAGE OPERAND`, followed by words that describe SANDBOX. */
char **sandbox_command(const Sandbox *sandbox, const char *stage, const char *operand);
/* Reads those words back, and borrows them. False if they are malformed. */
bool sandbox_parse(char **words, Sandbox *sandbox);

/* For the examiner: becomes bubblewrap, which runs `examiner STAGE`. Returns only to fail. */
bool sandbox_enter(const Sandbox *sandbox, const char *stage, const char *input, GError **error);
/* For the examiner inside: sets the limits, and puts itself beyond the reach of what it will start. */
bool sandbox_confine(const Sandbox *sandbox, GError **error);
/* Whether a sandbox shows the real path PATH, unless it is hidden. */
bool sandbox_would_show(const char *path);
