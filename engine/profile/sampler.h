/* Profiles a command or a running process with all its threads and children. */
#pragma once

#include "model/value.h"
#include "os/process.h"
#include "profile/unwind.h"

typedef struct {
    double frequency_hz;      /* from 1 to 20,000 */
    const char *debug_folder; /* of debug packages; NULL means /usr/lib/debug */
    const char *event;        /* as perf names it, to sample that instead of CPU time; or NULL */
    uint64_t period;          /* events between samples; 0 for a number that suits EVENT */
    Hotspots *hotspots;       /* counts each sample too, until sampler_finish; or NULL */
    Unwinding unwinding;
    bool user_only; /* leaves out CPU time in the kernel even where that is permitted */
    Target target;  /* unless it is the command */
} SamplerSettings;

/* Finds mistakes in SETTINGS, whatever the machine. Returns an empty profile of what they would measure. */
Profile *sampler_plan(const SamplerSettings *settings, GError **error);

/* The target of SETTINGS; if that is the command, with the launcher of PROCESS. */
Target sampler_target(const SamplerSettings *settings, const Process *process);

typedef struct Sampler Sampler;

/* Attaches to the target of SETTINGS; if that is the command, to PROCESS, which has not started yet. If this
 * machine does not allow it, ERROR gives the remedy. */
Sampler *sampler_new(Process *process, const SamplerSettings *settings, GError **error);
void sampler_free(Sampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sampler, sampler_free)

/* Ends sampling. The profile has the fields `samples`, `lost` and `cut` (counts), `frequency` or `period`,
 * `kernel` (whether time there counts) and `method` (text). Call it once. */
Value *sampler_finish(Sampler *sampler);

/* Whether this user can sample here; if not, ERROR gives the reason and the remedy. */
bool sampler_available(GError **error);
bool sampler_sees_kernel(GError **error);
bool sampler_sees_system(GError **error);
