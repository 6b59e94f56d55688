/* Marks one submission. */
#pragma once

#include "course/grade.h"

/* What is the same for every student. */
typedef struct {
    const GradeRequest *request;
    const GPtrArray *tasks;
} Scheme;

/* The evaluations that one student's marks come from. */
typedef struct {
    const Evaluation *own;      /* the student's notebook over their record: gives answers their values */
    const Evaluation *recorded; /* the teacher's notebook over that record: gives the keys */
    const Evaluation *checked;  /* the same, or over the rerun: gives the verdicts */
} Standing;

/* A Score for each task, all waiting for a person. */
GArray *scores_new(const GPtrArray *tasks);
/* Their HTML is as passage_html leaves it. */
void scores_fill(GArray *scores, const Scheme *scheme, const Standing *standing);

/* A paper that is not marked, and names nobody. */
Paper *paper_new(const char *path, const GPtrArray *tasks);
void paper_free(Paper *paper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Paper, paper_free)

/* Marks PAPER from the student's PLAN and RECORD. RECORD and RERUN may be NULL. */
void paper_mark(Paper *paper, const Scheme *scheme, const Plan *plan, const Record *record,
                const Rerun *rerun);
