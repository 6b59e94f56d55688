/* mode=cpu: where running threads spend their time, or meet an event. */
#include "profile/mode.h"
#include "profile/timer.h"

typedef struct {
    const SamplerSettings *settings;
    Sampler *sampler;
    Preloading *timer; /* instead, where the kernel refuses a sampler */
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

static void *prepare(const SamplerSettings *settings, char ***environment, GError **error) {
    State state = {.settings = settings};
    if (timer_suits(settings) && !sampler_available(NULL)) {
        state.timer = timer_prepare(settings, environment, error);
        if (!state.timer)
            return NULL;
    }
    return g_memdup2(&state, sizeof state);
}

static bool start(void *data, Process *process, GError **error) {
    State *state = data;
    if (!state->timer)
        state->sampler = sampler_new(process, state->settings, error);
    return state->timer || state->sampler;
}

static Value *finish(void *data, GError **error) {
    State *state = data;
    return state->timer ? timer_finish(state->timer, state->settings, error) : sampler_finish(state->sampler);
}

static void state_free(void *data) {
    State *state = data;
    sampler_free(state->sampler);
    g_clear_pointer(&state->timer, preloading_free);
    g_free(state);
}

const ProfileMode mode_cpu = {.name = "cpu",
                              .summary = "time on a processor",
                              .options =
                                  (const char *const[]){"frequency", "event", "period", "annotate", "unwind",
                                                        "kernel", "pid", "of", "system", NULL},
                              .plan = plan,
                              .prepare = prepare,
                              .start = start,
                              .finish = finish,
                              .free = state_free};
