/* What all blocks that repeat a measurement share. A trial is one line of the body at one point of the sweep.
 * Trials run in interleaved rounds, and give a table with a row each: the label, the swept variables, and
 * what was read in its runs. A kind supplies only what one run does. */
#pragma once

#include "blocks/body_labelled.h"
#include "blocks/display.h"
#include "blocks/execution.h"
#include "blocks/placement.h"
#include "measure/readings.h"

/* `sweep`, `runs` and `warmup`. */
extern const Option trial_options[];

typedef struct {
    size_t index;         /* of its row */
    const Labelled *line; /* NULL if the whole body is one command */
    const Point *point;   /* take options from here, since they may use the swept variables */
    char *title;          /* "fast, threads=4" */
    Placement *placement;
    Readings *readings;
    pid_t judged;  /* unless 0, `use` judges the processes under this launcher, and not the trial's own */
    char *skipped; /* unless NULL, why it cannot run; its row is then unavailable. Owned */
} Trial;

typedef struct Trials Trials;

/* LINES, of Labelled, may be NULL and must outlive the trials. May fail with RESULT's state set to skipped.
 */
Trials *trials_new(const Outcome *outcome, const GArray *lines, Execution *execution, Result *result,
                   GError **error);
void trials_free(Trials *trials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trials, trials_free)

size_t trials_count(const Trials *trials);
Trial *trials_at(const Trials *trials, size_t index);
/* "fast, threads=4, size=1 MiB". LABEL may be NULL. */
char *trial_title(const char *label, const Value *variables);
/* A record of the cells that say which trial a row is. */
Value *trial_row_new(const Trial *trial);

/* A run tells the instruments (blocks/instrument.h) of each process that it will measure, before its start,
 * and of the beginning and end of the measured work. */
void trials_attach(Trials *trials, Trial *trial, pid_t launcher);
void trials_begin_run(Trials *trials, Trial *trial);
void trials_end_run(Trials *trials, Trial *trial);
/* Whether the run in progress counts, and is no warm-up. */
bool trials_is_counting(const Trials *trials);

typedef struct {
    /* Runs TRIAL once, and adds to its readings. Those of a warm-up are dropped afterwards. */
    bool (*run)(Trials *trials, Trial *trial, void *data, GError **error);
    void *data;
    size_t runs, warmup; /* unless the options say otherwise; no RUNS means as many as fit a time budget */
} TrialMethod;

/* Runs all rounds, and stops at the first failure. Sets the result's value to the table. */
bool trials_run(Trials *trials, const TrialMethod *method, GError **error);

/* Sets OUTCOME's value to a stand-in for that table, in which each trial has the fields of COLUMNS. Fails if
 * a variable is named like a label or a column. */
bool trials_stand_in(Outcome *outcome, const GArray *lines, const Value *columns, GError **error);
