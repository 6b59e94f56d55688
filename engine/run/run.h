/* Executes a notebook. */
#pragma once

#include "blocks/evaluation.h"
#include "model/store.h"

/* How a run tells of itself. */
typedef struct {
    void (*begin)(const Block *block);
    void (*advance)(double fraction_done);
    void (*end)(const Block *block, const Result *result, const char *remark); /* REMARK may be NULL */
    void (*warn)(const char *message);
} Progress;

typedef struct {
    const Plan *plan; /* without mistakes */
    const Value *params;
    const Value *overrides; /* the text of the parameters that the command line set */
    const Store *store;     /* opened for running */
    const Progress *progress;
    const Evaluation *earlier; /* of a record whose measurements are kept where they can be; or NULL */
} RunRequest;

/* Executes the blocks in order, and returns the files of the record. A failed block or an interrupt still
 * gives a record: this fails only if the work folder cannot be set up. No process is left running. */
Archive *run_notebook(const RunRequest *request, GError **error);
