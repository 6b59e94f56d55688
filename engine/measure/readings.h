/* The numbers that repeated runs of one trial give, by name. */
#pragma once

#include "model/value.h"
#include "os/process.h"

typedef struct Readings Readings;

Readings *readings_new(void);
void readings_free(Readings *readings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Readings, readings_free)

void readings_add(Readings *readings, const char *name, double number, Unit unit);
/* Adds wall, user, system and max_rss. */
void readings_add_exit(Readings *readings, const Exit *exit);

/* Gives RECORD a repeated measurement for each name. ORIGIN names the block and run, and TRIAL the row. */
void readings_store(const Readings *readings, Value *record, const char *origin, const char *trial);
/* Gives RECORD a pending stand-in for each name. */
void readings_stand_in(const Readings *readings, Value *record);
