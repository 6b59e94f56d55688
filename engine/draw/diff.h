/* The difference between two texts, line by line. */
#pragma once

/* The hunks of a unified diff, without the two lines that name the files. Empty if the lines are the same. */
char *diff_unified(const char *before, const char *after);
