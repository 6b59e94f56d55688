/* Profiles a command with all its threads and children. */
#pragma once

#include "model/value.h"
#include "os/process.h"

typedef struct {
    double frequency_hz;      /* from 1 to 20,000 */
    const char *debug_folder; /* of debug packages; NULL means /usr/lib/debug */
} SamplerSettings;

typedef struct Sampler Sampler;

/* Attaches to PROCESS, which has not started yet. If this machine does not allow it, ERROR gives the remedy.
 */
Sampler *sampler_new(Process *process, const SamplerSettings *settings, GError **error);
void sampler_free(Sampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sampler, sampler_free)

/* Once the command has ended: its profile, with the fields `samples`, `lost` and `cut` (counts), `frequency`,
 * and `method` (text). It holds time in user mode only. Call it once. */
Value *sampler_finish(Sampler *sampler);

/* Whether this user can sample here; if not, ERROR gives the reason and the remedy. */
bool sampler_available(GError **error);
