/* Verdicts as JUnit XML, which CI services display: a suite a notebook, a case a block or a claim. */
#pragma once

#include "report/report.h"

/* The suite has a failure whenever REPORT has a problem. With STRICT, a skipped check is one. */
void junit_append_suite(GString *suites, const Evaluation *evaluation, const Report *report, bool strict);
/* For a notebook that got no report. */
void junit_append_unfinished(GString *suites, const Plan *plan);

/* Fails if PATH holds anything but test results. */
bool junit_check_replaceable(const char *path, GError **error);
bool junit_write(const char *path, const GString *suites, GError **error);
