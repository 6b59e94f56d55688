/* Marks one submission. */
#pragma once

#include "course/grade.h"
#include "report/cache.h"

/* What is the same for every student. */
typedef struct {
    const GradeRequest *request;
    const GPtrArray *tasks;
    Cache *maths;
} Scheme;

/* The evaluations that one student's marks come from. */
typedef struct {
    const Evaluation *own;      /* the student's notebook over their record: gives answers their values */
    const Evaluation *recorded; /* the teacher's notebook over that record: gives the keys */
    const Evaluation *checked;  /* the same, or over the rerun: gives the verdicts */
} Standing;

/* A Score for each task, all waiting for a person. */
GArray *scores_new(const GPtrArray *tasks);
void scores_fill(GArray *scores, const Scheme *scheme, const Standing *standing);

/* Marks PAPER from the student's PLAN and RECORD. RECORD and RERUN may be NULL. */
void paper_mark(Paper *paper, const Scheme *scheme, const Plan *plan, const Record *record,
                const Rerun *rerun);
