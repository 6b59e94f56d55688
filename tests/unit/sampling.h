/* Builds and samples the programs in tests/subjects, whose true answers are known. */
#pragma once

#include "profile/sampler.h"

#define SCENES "cc -O2 -g -pthread \"$SUBJECTS/scenes.c\" -o scenes"
#define CALLERS "cc -O2 -fomit-frame-pointer \"$SUBJECTS/callers.c\" -o callers "
#define NAMED "cc -O2 \"$SUBJECTS/named.c\" "
#define THREE_POINTS 0.03

/* Where commands run, between a group's set-up and tear-down. */
extern char *folder;
int make_folder(void **state);
int remove_folder(void **state);

void skip_unless(bool (*permitted)(GError **error));
/* As a container does. It binds only the calling thread and what that starts. */
void forbid_perf_events(void);

void compile(const char *line);
/* The same, but skips the test where nothing can be sampled. */
void build(const char *line);
Value *profile_with(const SamplerSettings *settings, const char *line);
double field(const Value *value, const char *name);
/* The share of the stacks that match GLOB when written as ";process;outer;inner;". An inlined frame is
 * written with a "+" in front. */
double share(const Value *value, const char *glob);
void assert_mostly(const Value *profile, const char *glob);
