/* The numbers that repeated runs of one trial give, by name. */
#pragma once

#include "model/value.h"
#include "os/process.h"

typedef struct Readings Readings;

Readings *readings_new(void);
void readings_free(Readings *readings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Readings, readings_free)

/* Forgets all runs so far. */
void readings_reset(Readings *readings);

/* What one run cost: wall, user, system, cpu (both, as a share of wall), max_rss, faults, major_faults,
 * switches and preemptions. */
Value *exit_record(const Exit *exit);

void readings_add(Readings *readings, const char *name, double number, Unit unit);
/* Adds each field of RECORD. Of those that are not quantities, the last run's is kept. Fails if a quantity
 * has changed its dimension, or the runs keep giving new names. */
bool readings_add_record(Readings *readings, const Value *record, GError **error);
/* Adds the fields of exit_record. */
void readings_add_exit(Readings *readings, const Exit *exit);

/* Gives RECORD a repeated measurement for each name. ORIGIN names the block and run, and TRIAL the row. */
void readings_store(const Readings *readings, Value *record, const char *origin, const char *trial);
/* Gives RECORD a pending stand-in for each name. */
void readings_stand_in(const Readings *readings, Value *record);
