/* What each mystery program supplies to main.c. */
#pragma once

/* Does one round of its work. THREADS threads call it at once. */
void work(void);
extern const int threads;
