/* Where a block's commands run, at one point of its sweep: the folder, the environment, the processors and
 * the host. */
#pragma once

#include "blocks/execution.h"

/* `cpus` and `on`: for every kind that starts commands. */
extern const Option placement_options[];
/* `link` and `during`: for those of them whose commands end with the block. */
extern const Option placement_run_options[];

typedef struct Placement Placement;

/* Takes the folder and exports that EXECUTION's shell has now. Fails if this machine cannot give what POINT
 * asks for. */
Placement *placement_new(const Execution *execution, const Point *point, GError **error);
void placement_free(Placement *placement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Placement, placement_free)

/* How many processors its commands can use. */
int placement_processors(const Placement *placement);
/* Where others reach a server that it starts. */
const char *placement_address(const Placement *placement);

/* A command without arguments, which is valid as long as PLACEMENT. */
Command placement_command(const Placement *placement);
/* Prepares the command LINE. Without shell syntax, it runs without a shell. */
Process *placement_prepare(const Placement *placement, const char *line, Capture *capture, GError **error);

/* Between these two, the link that it is on, if any, is as `link` asks; a run that COUNTS adds to its
 * traffic. */
bool placement_begin_run(Placement *placement, GError **error);
bool placement_end_run(Placement *placement, bool counts, GError **error);
/* Adds that traffic, after the cells of the record ROW, to the table `link` of VALUE and of DETAILS. */
void placement_store_traffic(const Placement *placement, Value *row, Value *value, Value *details);

/* Adds a mistake for each point of OUTCOME whose `cpus` is neither a count nor a list of processors. */
void placement_check(Outcome *outcome);
