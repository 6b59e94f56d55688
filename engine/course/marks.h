/* The file of marks: a row for each submission, in which a person adds marks and comments. */
#pragma once

#include "course/grade.h"

/* Fails if there is a file at PATH that marks_update could not read. */
bool marks_check(const char *path, GError **error);

/* Gives each paper its key, its feedback's name and what a person wrote in the file at PATH, and writes that
 * file anew. Rows and columns that GRADES lack are kept. A file that cannot be read is left as it is. */
bool marks_update(Grades *grades, const char *path, GError **error);
