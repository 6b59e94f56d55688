/* Whether a submission's page follows from what it carries. That is consistency, not authenticity. */
#pragma once

#include "course/submission_page.h"

typedef enum {
    AUDIT_CONSISTENT,
    AUDIT_ALTERED,
    AUDIT_OTHER_RELEASE, /* it differs, and claims a release that may make pages otherwise */
} AuditVerdict;

typedef struct {
    AuditVerdict verdict;
    char *difference;   /* where they first part, and how; NULL if they do not */
    bool only_dress;    /* they differ in nothing but style and script */
    size_t drawings;    /* charts and formulas that the page took from the submission */
    size_t unconfirmed; /* those of them that this machine does not draw alike, which could show anything */
    GBytes *own_page;   /* made from the sources and the record, with nothing that the author drew */
} Audit;

Audit *submission_audit(const Submission *submission, GError **error);
void audit_free(Audit *audit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Audit, audit_free)
