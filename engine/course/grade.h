/* Marks a class. All that decides a mark comes from the teacher's notebook; a submission gives only its
 * measurements and its answers. docs/teachers.md has the rules. */
#pragma once

#include "blocks/marking.h"
#include "course/rerun.h"

/* A question or a check of the teacher's notebook. */
typedef struct {
    const Block *block;
    char *name;  /* heads its columns: "why", "check faster" */
    char *title; /* "Question 2" */
    double points;
    bool is_question;
    bool is_withheld; /* students have not seen it */
} Task;

/* One student's work on one task. */
typedef struct {
    Mark automatic;
    char *hash;          /* of the task's name and the work; it changes when the work does */
    char *task_html;     /* the question, with this student's values; NULL for a check */
    char *work_html;     /* the answer or the verdicts */
    char *solution_html; /* with this student's values; or NULL */
    double manual;       /* from the file of marks, as are the rest; or NaN */
    bool is_outdated;    /* MANUAL was given to other work */
    char *comment;       /* or NULL */
} Score;

/* One submitted file. */
typedef struct {
    char *path;
    char *id, *name;     /* either may be empty */
    char *contents_hash; /* of the file; NULL if it could not be marked */
    char *identity;      /* the id, or else the name, or else the path; without case */
    char *key;           /* names its row in the file of marks */
    char *feedback;      /* a file name that is safe and its own; NULL if it is not marked */
    char *comment;       /* or NULL */
    GPtrArray *flags;    /* sentences for the teacher */
    GArray *scores;      /* a Score for each task */
    bool is_marked;      /* otherwise a flag says why, and only a person can give it marks */
} Paper;

typedef struct {
    const Plan *plan;
    const Value *params;
    const char *const *submissions; /* paths, ending with NULL */
    const GPtrArray *reruns;        /* a Rerun for each; or NULL */
    const Evaluation *example;      /* of the teacher's own run, for the values in questions and solutions */
} GradeRequest;

typedef struct {
    char *title;
    bool was_rerun;
    GPtrArray *tasks;  /* of Task, in the notebook's order */
    GPtrArray *papers; /* of Paper, in the order of the submissions */
    GArray *examples;  /* a Score for each task, from the teacher's own run */
} Grades;

/* Executes nothing. What is wrong with a submission is a flag on its paper. */
Grades *grades_make(const GradeRequest *request, GError **error);
void grades_free(Grades *grades);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grades, grades_free)

Score *paper_score(const Paper *paper, size_t task);
/* What to call its author: the name, or else the id, or else the path. Borrowed. */
const char *paper_author(const Paper *paper);

/* The manual mark, or else the automatic one; NaN while it waits for a person. */
double score_points(const Score *score);
/* Of the marks that have been given. */
double paper_total(const Paper *paper);
/* How many tasks with points wait for a person. */
size_t paper_waiting(const Paper *paper);
double grades_most(const Grades *grades);

void flags_add(GPtrArray *flags, const char *format, ...) G_GNUC_PRINTF(2, 3);
