/* mode=offcpu: where threads wait. mode=wall adds where they run, from the CPU sampler.
 *
 * One thread only looks, so that it keeps time while the other reads the tables of a large program. */
#include "os/clock.h"
#include "os/file.h"
#include "profile/ledger.h"
#include "profile/mode.h"
#include "profile/timer.h"

#include <math.h>
#include <stdatomic.h>
#include <time.h>

enum {
    REST_PER_WORK = 9, /* looking takes at most a tenth of a processor */
    ROLL_CALLS_PER_REST = 16,
    SHORTEST_ROLL_CALL_GAP_US = 5000,
    LARGEST_BACKLOG_ROUNDS = 512,
};

typedef struct {
    const SamplerSettings *settings;
    bool wall;
    Sampler *sampler;  /* for wall, if this machine allows it */
    Preloading *timer; /* or else this, if the subject can load it */
    Profile *profile;
    Ledger *ledger;
    Lookout *lookout;
    GThread *looker;
    GThreadPool *bookkeeper; /* of one thread, which takes rounds in order */
    GAsyncQueue *stop;
    double frequency_hz; /* as achieved */
} State;

static Profile *empty_profile(bool wall) {
    return profile_new(wall ? "Wall time" : "Off-CPU time", UNIT_SECONDS, 1e-9);
}

static Value *plan(const SamplerSettings *settings, bool wall, GError **error) {
    g_autoptr(Profile) checked = sampler_plan(settings, error);
    if (!checked)
        return NULL;
    Value *value = value_profile(empty_profile(wall));
    value_set(value, "samples", value_pending(UNIT_NONE));
    value_set(value, "cut", value_pending(UNIT_NONE));
    value_set(value, "hidden", value_pending(UNIT_SECONDS));
    value_set(value, "frequency", value_pending(UNIT_PER_SECOND));
    return value;
}

static Value *plan_offcpu(const SamplerSettings *settings, GError **error) {
    return plan(settings, false, error);
}

static Value *plan_wall(const SamplerSettings *settings, GError **error) {
    return plan(settings, true, error);
}

static void *prepare_offcpu(const SamplerSettings *settings, G_GNUC_UNUSED char ***environment,
                            G_GNUC_UNUSED GError **error) {
    State *state = g_new(State, 1);
    *state = (State){settings, .stop = g_async_queue_new()};
    return state;
}

static void *prepare_wall(const SamplerSettings *settings, char ***environment, GError **error) {
    State *state = prepare_offcpu(settings, environment, error);
    state->wall = true;
    if (timer_suits(settings) && !sampler_available(NULL))
        state->timer = timer_prepare(settings, environment, NULL);
    return state;
}

static void enter_round(void *item, void *data) {
    g_autoptr(GArray) sightings = item;
    for (unsigned i = 0; i < sightings->len; i++)
        ledger_enter(data, &g_array_index(sightings, Sighting, i));
}

/* With many threads a rest is long, and when each ended is worth knowing better. Returns whether to stop. */
static bool rest(State *state, double pause_us) {
    int parts = (int)CLAMP(pause_us / SHORTEST_ROLL_CALL_GAP_US, 1, ROLL_CALLS_PER_REST);
    for (int left = parts; !g_async_queue_timeout_pop(state->stop, (guint64)(pause_us / parts));) {
        if (--left == 0)
            return false;
        lookout_call_roll(state->lookout);
    }
    return true;
}

/* The pauses vary, so that no loop of the subject's falls into step with them. */
static void *keep_looking(void *data) {
    State *state = data;
    int64_t start_ns = clock_now_ns();
    double period_us = 1e6 / state->settings->frequency_hz, rounds = 0;
    for (bool last = false;;) {
        double before_s = clock_thread_cpu_s();
        if (g_thread_pool_unprocessed(state->bookkeeper) < LARGEST_BACKLOG_ROUNDS) {
            g_thread_pool_push(state->bookkeeper, lookout_round(state->lookout), NULL);
            rounds++;
        }
        if (last)
            break;
        double work_us = (clock_thread_cpu_s() - before_s) * 1e6;
        double pause_us = MAX(period_us - work_us, work_us * REST_PER_WORK) * g_random_double_range(0.5, 1.5);
        last = rest(state, pause_us);
    }
    state->frequency_hz = round(rounds / clock_since_s(start_ns));
    return NULL;
}

static bool start(void *data, Process *process, GError **error) {
    State *state = data;
    if (state->wall && !state->timer)
        state->sampler = sampler_new(process, state->settings, NULL);
    state->lookout = lookout_new(sampler_target(state->settings, process), error);
    if (!state->lookout)
        return false;
    state->profile = empty_profile(state->wall);
    state->ledger = ledger_new(state->profile, llround(1e9 / state->settings->frequency_hz),
                               state->settings->debug_folder);
    state->bookkeeper = g_thread_pool_new(enter_round, state->ledger, 1, true, error);
    if (state->bookkeeper)
        state->looker = g_thread_try_new("lookout", keep_looking, state, error);
    return state->looker;
}

static void stop(State *state) {
    if (state->looker) {
        g_async_queue_push(state->stop, state);
        g_thread_join(g_steal_pointer(&state->looker));
    }
    if (state->bookkeeper)
        g_thread_pool_free(g_steal_pointer(&state->bookkeeper), false, true);
}

/* Yama's usual scope of 1 lets a process read only its descendants, which a bare `pid` need not be. */
static const char *why_hidden(Target target) {
    g_autofree char *scope = file_read_kernel("/proc/sys/kernel/yama/ptrace_scope");
    if (kernel_number(scope, "", 0) > 1)
        return "kernel.yama.ptrace_scope is above 1, which hides the stacks of waiting threads; allow it "
               "with `sudo sysctl kernel.yama.ptrace_scope=1`, or restart the machine if it is 3";
    if (kernel_number(scope, "", 0) == 1 && target.kind == TARGET_RUNNING && !target.only_descendants)
        return "kernel.yama.ptrace_scope is 1, which hides the stacks of a process that perfnote did not "
               "start; start it in a service block, or run as root";
    return "a program that is set-user-ID, has capabilities, cannot be read or has turned off core dumps "
           "hides its stacks, and so may a container's policy; profile a plain copy, or run as root";
}

/* Returns how the running threads were seen. */
static const char *add_running(State *state, LedgerTotals *totals) {
    g_autoptr(Value) running = state->sampler ? sampler_finish(state->sampler)
                               : state->timer ? timer_finish(state->timer, state->settings, NULL)
                                              : NULL;
    ledger_add_running(state->ledger, running ? running->profile : NULL);
    if (!running)
        return "; running threads have no stacks, as perf_event_open is refused";
    totals->cut += (uint64_t)value_get_number(running, "cut");
    return state->sampler ? "; running threads sampled by perf_event_open"
                          : "; running threads sampled by a preloaded timer, as perf_event_open is refused";
}

static Value *method_of(const char *running) {
    g_autofree char *text = g_strconcat(
        "waiting threads read through /proc and timed by the scheduler, DWARF unwinding", running, NULL);
    return value_text(text);
}

static Value *finish(void *data, GError **error) {
    State *state = data;
    stop(state);
    LedgerTotals totals = ledger_close(state->ledger);
    if (totals.hidden_ns > 0 && totals.cut == totals.samples) {
        fail(error, "its waits cannot be seen: %s", why_hidden(state->settings->target));
        return NULL;
    }
    const char *running = state->wall ? add_running(state, &totals) : NULL;
    Value *value = value_profile(g_steal_pointer(&state->profile));
    value_set(value, "samples", value_number(round(profile_total(value->profile).samples), UNIT_NONE));
    value_set(value, "cut", value_number((double)totals.cut, UNIT_NONE));
    value_set(value, "hidden", value_number(totals.hidden_ns / 1e9, UNIT_SECONDS));
    if (totals.hidden_ns > 0)
        value_set(value, "why_hidden", value_text(why_hidden(state->settings->target)));
    value_set(value, "frequency", value_number(state->frequency_hz, UNIT_PER_SECOND));
    value_set(value, "method", method_of(running));
    return value;
}

static void state_free(void *data) {
    State *state = data;
    stop(state);
    sampler_free(state->sampler);
    g_clear_pointer(&state->timer, preloading_free);
    g_clear_pointer(&state->lookout, lookout_free);
    g_clear_pointer(&state->ledger, ledger_free);
    g_clear_pointer(&state->profile, profile_free);
    g_async_queue_unref(state->stop);
    g_free(state);
}

static const char *const options[] = {"frequency", "pid", "of", NULL};

const ProfileMode mode_offcpu = {.name = "offcpu",
                                 .summary = "time spent waiting, and for what",
                                 .options = options,
                                 .plan = plan_offcpu,
                                 .prepare = prepare_offcpu,
                                 .start = start,
                                 .finish = finish,
                                 .free = state_free};

const ProfileMode mode_wall = {.name = "wall",
                               .summary = "all of each thread's time, running or waiting",
                               .options = options,
                               .plan = plan_wall,
                               .prepare = prepare_wall,
                               .start = start,
                               .finish = finish,
                               .free = state_free};
