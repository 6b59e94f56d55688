/* One walk down a notebook, which gives each block its options and its value. Checking, running and rendering
 * all take this walk; they differ only in where the results of executing blocks come from. */
#pragma once

#include "blocks/plan.h"
#include "blocks/sweep.h"

typedef enum {
    OUTCOME_DONE = RESULT_DONE,
    OUTCOME_FAILED = RESULT_FAILED,
    OUTCOME_SKIPPED = RESULT_SKIPPED,
    OUTCOME_NOT_RUN = RESULT_NOT_RUN,
    OUTCOME_STALE,
    OUTCOME_OFF,     /* eval=false */
    OUTCOME_PENDING, /* the notebook is only being checked */
} OutcomeState;

struct Outcome {
    const Block *block;
    Scope *scope;   /* the evaluation's, or its teacher's scope if only that edition has the block */
    Value *options; /* a record; complete if the state is DONE or there is a result */
    OutcomeState state;
    char *message;      /* why it is not done, without a place; NULL if MISTAKES say why */
    Mistakes *mistakes; /* in its options and expressions */
    char *fingerprint;  /* if it executes: of itself and of all that executes above it */
    Result *result;     /* if it executes, and is not stale */
    Value *value;       /* never NULL, once it is evaluated */
    GArray *points;     /* of its sweep; just one without. OPTIONS are those of the first */
    const Plan *plan;
    GPtrArray *lines; /* of a block of expressions (blocks/body_lines.h), or NULL */
};

typedef struct {
    const Plan *plan;
    Value *params;
    Scope *scope;          /* every name so far that the student's edition has */
    Scope *teachers_scope; /* those, and the rest */
    GPtrArray *outcomes;   /* by the index of the block */
} Evaluation;

/* Gives the result of an executing block. Without one, the block is stale, and *WHY is set to the reason. */
typedef Result *(*ResultSource)(const Evaluation *evaluation, const Outcome *outcome, char **why, void *data);

/* With no SOURCE, executing blocks give stand-ins. PLAN must outlive the evaluation. */
Evaluation *evaluation_new(const Plan *plan, const Value *params, ResultSource source, void *data);
void evaluation_free(Evaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluation, evaluation_free)

const Outcome *evaluation_outcome(const Evaluation *evaluation, const Block *block);

/* For a ResultSource: the blocks below BLOCK that are to execute with it (blocks/company.h), as outcomes that
 * have only their options. */
GPtrArray *evaluation_company_below(const Evaluation *evaluation, const Block *block);

/* Whether a block or a calculation may take NAME. A name means one thing on the whole page, except that a
 * parameter gives way, since it is also `params.NAME`. */
bool name_is_free(const Scope *scope, const char *name, GError **error);
