/* One notebook on its way to a page, as the flags direct. Each step needs those above it. None prints,
 * except that a run shows its progress. */
#pragma once

#include "report/report.h"

typedef enum {
    JOB_CHECK,  /* needs no record, and creates nothing */
    JOB_READ,   /* takes the newest record, and creates nothing */
    JOB_RENDER, /* takes the newest record, and writes a page */
    JOB_RUN,    /* makes a record, and writes a page */
} JobPurpose;

typedef struct {
    JobPurpose purpose;
    Plan *plan;
    Value *overrides; /* the text of the parameters that the command line set */
    Value *params;
    Store *store;
    Record *record;   /* NULL if the notebook has never run */
    bool was_current; /* `--changed` found nothing to execute */
    bool has_index;   /* its page is one of a site */
    Evaluation *evaluation;
    Report *report;
} Job;

/* Reads and vets the notebook at PATH, and creates nothing. Returns NULL if it adds to MISTAKES. */
Job *job_load(const char *path, JobPurpose purpose, Mistakes *mistakes);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/* Creates the notebook's folder of records and figures, and locks it for a run. */
bool job_open_store(Job *job, GError **error);
/* Executes the notebook and stores the record. */
bool job_run(Job *job, GError **error);
/* Sets the evaluation, from the record. */
void job_evaluate(Job *job);
/* Sets the report, and writes its page. */
bool job_write_page(Job *job, GError **error);
