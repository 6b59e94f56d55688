/* The pages that marking gives, once marks_update has completed the papers. */
#pragma once

#include "course/grade.h"

#define FEEDBACK_FOLDER "feedback"

/* For the teacher: every student's work, task by task, with the solutions. */
GString *feedback_for_teacher(const Grades *grades);

/* For PAPER's author: nothing of other students, nor, without SOLUTIONS, of keys and withheld checks. */
GString *feedback_for_student(const Grades *grades, const Paper *paper, bool solutions);
