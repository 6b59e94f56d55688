/* Turns sightings of threads into time by call stack. */
#pragma once

#include "model/profile.h"
#include "profile/sighting.h"

typedef struct Ledger Ledger;

/* Adds nanoseconds to PROFILE, which is borrowed. PERIOD_NS is the usual time between two looks. */
Ledger *ledger_new(Profile *profile, int64_t period_ns, const char *debug_folder);
void ledger_free(Ledger *ledger);

/* Sightings must come in the order of time. */
void ledger_enter(Ledger *ledger, const Sighting *sighting);

typedef struct {
    uint64_t samples, cut; /* sightings of a wait, and those of them whose stack lacks its root */
    double hidden_ns;
} LedgerTotals;

/* Settles with the threads that are still there. Call it once. */
LedgerTotals ledger_close(Ledger *ledger);
/* After that, adds the stacks of RUNNING, a profile of CPU time or NULL, and as "[running]" whatever else
 * the scheduler says that each process ran. */
void ledger_add_running(Ledger *ledger, const Profile *running);
