/* Makes the page of a notebook from its record. Nothing of the notebook is executed. */
#pragma once

#include "blocks/evaluation.h"
#include "model/store.h"

typedef struct {
    const Evaluation *evaluation; /* from evaluation_of_record */
    const Record *record;         /* NULL if the notebook has never run */
    const Store *store;           /* keeps the figures, and what was slow to draw */
    bool solutions;
    bool strict;        /* a skipped check is a problem too */
    bool has_index;     /* the page links to the index.html beside it */
    bool draws_nothing; /* a chart or formula that the store's cache lacks is not drawn */
} ReportRequest;

typedef struct {
    GString *html;
    char *title, *subtitle; /* plain text; the subtitle may be NULL */
    char *byline;           /* HTML: who wrote it, and when and on what it was measured */
    char *summary;          /* one line, such as "3 checks hold, 2 questions unanswered"; may be empty */
    Mistakes *problems;     /* failed and stale blocks, checks that do not hold, mistakes in answers */
} Report;

/* Whatever goes wrong is shown on the page and is one of its problems. */
Report *report_make(const ReportRequest *request);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

typedef struct {
    const char *address; /* of the report's page, from the index */
    const Report *report;
} IndexEntry;

/* A page that lists the reports of a folder. */
GString *report_index(const char *title, const IndexEntry *entries, size_t count);

/* Any other page, laid out as a report is. TITLE is text, STYLE names a template, and the rest are HTML. */
GString *report_frame(const char *title, const char *header, const char *contents, const char *body,
                      const char *style);
