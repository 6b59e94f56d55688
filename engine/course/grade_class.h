/* Reads and marks all submissions at once, each in a process that may crash. */
#pragma once

#include "course/grade_paper.h"

/* A Paper for each of SCHEME's submissions, as if it were the only one. */
GPtrArray *class_mark(const Scheme *scheme, GError **error);
