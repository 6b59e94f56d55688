/* CPU profiles without perf_event_open, from the preload library helpers/timer.c. */
#pragma once

#include "profile/preloading.h"
#include "profile/sampler.h"

/* Whether a timer can do what SETTINGS ask: a command's CPU time, with its callers. */
bool timer_suits(const SamplerSettings *settings);
/* As preloading_new. */
Preloading *timer_prepare(const SamplerSettings *settings, char ***environment, GError **error);
/* As sampler_finish, with `unseen` too. Fails, with the remedy, if the command did not load the library. */
Value *timer_finish(Preloading *preloading, const SamplerSettings *settings, GError **error);

/* Whether a command's CPU time can be sampled here, in one way or the other. */
bool cpu_profiles_available(GError **error);
