/* Which files the student's edition of a notebook needs. */
#pragma once

#include "blocks/plan.h"

/* A set of absolute paths: the notebook, its answers, includes and images, the files that its front matter
 * and options name, the headers that those include, and what commands name under $NOTEBOOK_DIR or in
 * `workdir`. A folder stands for the files in it, except hidden ones and those that only the teacher's blocks
 * use. A file that is named by an absolute path belongs to the machine, and is left out. */
GHashTable *needed_files(const Plan *plan, Mistakes *mistakes);
