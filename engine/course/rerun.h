/* Measures each student's code again, in a sandbox, with the teacher's own blocks. docs/rerun.md says whose
 * each block is, and what is defended. */
#pragma once

#include "blocks/evaluation.h"

/* For one submission. A field that is 0 takes its default. */
typedef struct {
    int time_s, memory_mib, disk_mib, processes;
} RerunLimits;

typedef enum {
    RERUN_MEASURED,
    RERUN_TIMED_OUT,
    RERUN_KILLED,  /* it passed another limit, or the run broke down */
    RERUN_CORRUPT, /* the submission cannot be read */
    RERUN_LOST,    /* through no fault of the student's; the next call tries it again */
} RerunState;

typedef struct {
    RerunState state;
    Record *record; /* if MEASURED */
    char *reason;   /* otherwise: "timed out after 600 s" */
    bool resumed;   /* an earlier call did the work */
} Rerun;

typedef struct {
    const Plan *plan;               /* the teacher's, without mistakes */
    const Value *overrides;         /* a record of the text of each parameter that -P set; or NULL */
    const char *const *submissions; /* paths, ending with NULL */
    const char *state_folder;       /* created if missing. With Slurm, the nodes must share it */
    RerunLimits limits;
    bool slurm;
    const char *const *sbatch_options;                        /* ending with NULL; or NULL */
    void (*done)(const char *submission, const Rerun *rerun); /* told of each in turn; or NULL */
} RerunRequest;

/* A Rerun for each submission, in order. Fails as a whole only if the notebook cannot be rerun, there is no
 * working sandbox, sbatch refuses, or the user interrupts (os/loop.h). What was finished is kept even so. */
GPtrArray *rerun_all(const RerunRequest *request, GError **error);

/* Whether STATE_FOLDER holds what an earlier rerun_all did. */
bool rerun_was_done(const char *state_folder);
/* The same list from that alone, under the limits of its last call. Executes nothing. A submission
 * that has no result there is RERUN_LOST. */
GPtrArray *rerun_recall(const RerunRequest *request, GError **error);

/* The teacher's PLAN with the results of RERUN, to be marked; evaluation_of_record would find them stale.
 * PARAMS are the teacher's. Without a record, every measurement is unavailable for RERUN's reason. */
Evaluation *rerun_evaluation(const Plan *plan, const Value *params, const Rerun *rerun);
