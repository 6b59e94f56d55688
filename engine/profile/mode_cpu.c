/* mode=cpu: where running threads spend their time, or meet an event. */
#include "profile/mode.h"

typedef struct {
    const SamplerSettings *settings;
    Sampler *sampler;
} State;

static Value *plan(const SamplerSettings *settings, GError **error) {
    Profile *profile = sampler_plan(settings, error);
    if (!profile)
        return NULL;
    Value *value = value_profile(profile);
    static const char *const counts[] = {"samples", "lost", "cut"};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        value_set(value, counts[i], value_pending(UNIT_NONE));
    return value;
}

static void *prepare(const SamplerSettings *settings, G_GNUC_UNUSED char ***environment,
                     G_GNUC_UNUSED GError **error) {
    State *state = g_new0(State, 1);
    state->settings = settings;
    return state;
}

static bool start(void *data, Process *process, GError **error) {
    State *state = data;
    state->sampler = sampler_new(process, state->settings, error);
    return state->sampler;
}

static Value *finish(void *data, G_GNUC_UNUSED GError **error) {
    return sampler_finish(((State *)data)->sampler);
}

static void state_free(void *data) {
    sampler_free(((State *)data)->sampler);
    g_free(data);
}

const ProfileMode mode_cpu = {.name = "cpu",
                              .summary = "time on a processor",
                              .options = (const char *const[]){"frequency", "event", "period", "annotate",
                                                               "unwind", "kernel", "pid", "system", NULL},
                              .plan = plan,
                              .prepare = prepare,
                              .start = start,
                              .finish = finish,
                              .free = state_free};
