/* Where a block's commands run, at one point of its sweep: the folder, the environment and the processors. */
#pragma once

#include "blocks/sweep.h"
#include "os/shell.h"

/* `cpus` and `during`: for every kind that starts commands and measures them. */
extern const Option placement_options[];

typedef struct Placement Placement;

/* Takes the folder and exports that SHELL has now. Fails if this machine cannot give what POINT asks for. */
Placement *placement_new(Shell *shell, const Point *point, GError **error);
void placement_free(Placement *placement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Placement, placement_free)

/* How many processors its commands can use. */
int placement_processors(const Placement *placement);

/* A command without arguments, which is valid as long as PLACEMENT. */
Command placement_command(const Placement *placement);
/* Prepares the command LINE. Without shell syntax, it runs without a shell. */
Process *placement_prepare(const Placement *placement, const char *line, Capture *capture, GError **error);

/* Adds a mistake for each point of OUTCOME whose `cpus` is neither a count nor a list of processors. */
void placement_check(Outcome *outcome);
