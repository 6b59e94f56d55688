/* One bash that lasts. It starts when first needed, and again after a script has ended it. */
#pragma once

#include "os/process.h"

typedef struct Shell Shell;

Shell *shell_new(const char *folder, const char *const *environment);
/* A shell that runs where MODEL would. What MODEL points to must outlive it. */
Shell *shell_new_like(const Command *model);
/* A shell that answers for SHELL as it is now, while that one is busy. */
Shell *shell_copy(Shell *shell);
/* Lets bash run its EXIT trap, then ends whatever it left running. */
void shell_free(Shell *shell);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shell, shell_free)

typedef struct {
    int status; /* -1 if the script did not come to an end */
    int line;   /* of the command that failed, from 1; 0 if it is not known */
    double wall_s;
    Capture *capture; /* what it printed; borrowed until the next run. NULL if bash could not start */
} ScriptEnd;

/* Starts bash ahead of need, unless it is running. */
bool shell_start(Shell *shell, GError **error);
/* Runs SCRIPT with errexit and pipefail, forgiving SIGPIPE. Fails unless it ends with status 0 in time. */
bool shell_run(Shell *shell, const char *script, int64_t deadline_ns, ScriptEnd *end, GError **error);

/* The launcher of its bash, which must have run a script and still be running. */
pid_t shell_launcher(const Shell *shell);
/* A command without arguments that has the shell's folder and exports. Valid until the next run. */
Command shell_command(Shell *shell);
/* Exports a variable to all that runs from now on. NAME is an identifier. */
void shell_export(Shell *shell, const char *name, const char *value);
/* The value of a variable, exported or not, or NULL. Valid until the next run. */
const char *shell_variable(Shell *shell, const char *name);
/* A script that gives another bash the shell's functions, and those of its variables that the other lacks.
 * Valid until the next run. */
const char *shell_definitions(Shell *shell);
