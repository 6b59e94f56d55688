/* The engine's side of the load generator: gives it orders, and turns its tallies into values. */
#pragma once

#include "model/value.h"
#include "net/generator.h"
#include "os/process.h"

typedef struct Load Load;

Load *load_new(GError **error);
void load_free(Load *load);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Load, load_free)

/* Prepares a generator for LOAD, to run where PLACED, a command without arguments, would. */
Process *load_prepare(const Load *load, Command placed, GError **error);

/* Has GENERATOR send REQUEST as ORDER says. The tally lasts until the next run. A companion that is stopped
 * gets the tally so far. Fails if no request had a reply. */
const LoadTally *load_run(Load *load, Process *generator, const LoadOrder *order, const GString *request,
                          int64_t deadline_ns, GError **error);

/* The columns that one run gives. */
Value *load_tally_record(const LoadTally *tally);
