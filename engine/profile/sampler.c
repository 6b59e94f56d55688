/* Two threads work while the subject runs. The reader only empties the kernel's small rings, so that no
 * sample is lost while the unwinder reads the tables of a large program. The unwinder folds each sample into
 * the profile and forgets it, so little is left to do when the subject ends. */
#include "profile/sampler.h"

#include "model/profile.h"
#include "os/perf_event.h"
#include "profile/family.h"
#include "profile/kernel.h"

#include <math.h>
#include <stdatomic.h>

enum {
    HIGHEST_FREQUENCY_HZ = 20000, /* beyond it the kernel's timer skips periods, and does not say so */
    LARGEST_BACKLOG_BYTES = 64 << 20,
    BACKLOG_PAUSE_US = 1000,
};

struct Sampler {
    double frequency_hz; /* 0 if events are sampled */
    Trigger trigger;
    Unwinding unwinding;
    Events *events;
    GThread *reader;
    GThreadPool *unwinder; /* of one thread, which takes batches of events in order */
    atomic_size_t backlog_bytes;

    /* The unwinder's, until it has stopped. */
    Family *family;
    Profile *profile;
    Hotspots *hotspots;
    uint64_t samples, cut;
};

static size_t batch_bytes(const GPtrArray *batch) {
    size_t bytes = 0;
    for (unsigned i = 0; i < batch->len; i++)
        bytes += ((const Event *)batch->pdata[i])->bytes;
    return bytes;
}

static void count_sample(Sampler *sampler, const Event *event) {
    const Member *process = family_member(sampler->family, event->pid);
    bool cut;
    uint32_t node =
        unwind_sample(sampler->profile, process, event, sampler->unwinding, sampler->hotspots, &cut);
    /* A profile of every single event is exact, and so gets no sample counts to make intervals from. */
    profile_add(sampler->profile, node, (double)sampler->trigger.period, sampler->trigger.period > 1);
    sampler->samples++;
    if (cut) {
        sampler->cut++;
        events_bridge_stack(event);
    }
}

static void unwind_batch(void *item, void *data) {
    g_autoptr(GPtrArray) batch = item;
    Sampler *sampler = data;
    for (unsigned i = 0; i < batch->len; i++) {
        const Event *event = batch->pdata[i];
        if (event->kind == EVENT_SAMPLE)
            count_sample(sampler, event);
        else
            family_follow(sampler->family, event);
    }
    sampler->backlog_bytes -= batch_bytes(batch);
}

static void *read_events(void *data) {
    Sampler *sampler = data;
    for (bool sampling = true; sampling;) {
        sampling = events_wait(sampler->events);
        g_autoptr(GPtrArray) batch = events_read(sampler->events);
        sampler->backlog_bytes += batch_bytes(batch);
        if (batch->len)
            g_thread_pool_push(sampler->unwinder, g_steal_pointer(&batch), NULL);
        /* Rather let the kernel drop samples, and count them, than grow without bound. */
        while (sampler->backlog_bytes > LARGEST_BACKLOG_BYTES)
            g_usleep(BACKLOG_PAUSE_US);
    }
    return NULL;
}

/* Primes, so that no loop falls into step, and that give a busy program some thousands of samples a second.
 */
static uint64_t usual_period(Trigger trigger) {
    if (trigger.type == PERF_TYPE_SOFTWARE)
        return trigger.config == PERF_COUNT_SW_PAGE_FAULTS_MAJ ? 1 : 101;
    bool misses = trigger.type == PERF_TYPE_HW_CACHE
                      ? trigger.config >> 16 == PERF_COUNT_HW_CACHE_RESULT_MISS
                      : trigger.type == PERF_TYPE_HARDWARE && (trigger.config == PERF_COUNT_HW_CACHE_MISSES ||
                                                               trigger.config == PERF_COUNT_HW_BRANCH_MISSES);
    return misses ? 50021 : 2000003;
}

static bool choose_trigger(const SamplerSettings *settings, Trigger *trigger, GError **error) {
    if (!settings->event) {
        if (!(settings->frequency_hz >= 1 && settings->frequency_hz <= HIGHEST_FREQUENCY_HZ))
            return fail(error, "cannot take %g samples a second; choose a frequency from 1/s to %d/s",
                        settings->frequency_hz, HIGHEST_FREQUENCY_HZ);
        *trigger = trigger_every_ns(llround(1e9 / settings->frequency_hz));
        return true;
    }
    if (!perf_event_find(settings->event, &trigger->type, &trigger->config, error))
        return false;
    if (perf_event_is_clock(trigger->type, trigger->config))
        return fail(error, "CPU time is what a profile samples without an event; leave %s out",
                    settings->event);
    if (perf_event_is_in_kernel(trigger->type, trigger->config))
        return fail(error,
                    "%s happen only in the kernel, which is not sampled; count them with a bench block",
                    settings->event);
    trigger->period = settings->period ? settings->period : usual_period(*trigger);
    return true;
}

static Profile *empty_profile(const SamplerSettings *settings) {
    return settings->event ? profile_new(settings->event, UNIT_NONE, 1)
                           : profile_new("CPU time", UNIT_SECONDS, 1e-9);
}

Profile *sampler_plan(const SamplerSettings *settings, GError **error) {
    return choose_trigger(settings, &(Trigger){0}, error) ? empty_profile(settings) : NULL;
}

Target sampler_target(const SamplerSettings *settings, const Process *process) {
    return settings->target.kind == TARGET_COMMAND
               ? (Target){TARGET_COMMAND, .pid = process_launcher(process)}
               : settings->target;
}

static void *read_kernel_symbols(G_GNUC_UNUSED void *data) {
    kernel_read_symbols();
    return NULL;
}

/* A command need not wait for them. But the reading would show in a profile of the system, and in the
 * latencies of a server under load. */
static void prepare_kernel_symbols(Target target) {
    if (target.kind == TARGET_COMMAND)
        g_thread_unref(g_thread_new("kernel symbols", read_kernel_symbols, NULL));
    else
        kernel_read_symbols();
}

Sampler *sampler_new(Process *process, const SamplerSettings *settings, GError **error) {
    Trigger trigger = {0};
    if (!choose_trigger(settings, &trigger, error))
        return NULL;
    g_autoptr(Sampler) sampler = g_new0(Sampler, 1);
    sampler->frequency_hz = settings->event ? 0 : settings->frequency_hz;
    trigger.in_kernel_too = !settings->event && !settings->user_only && sampler_sees_kernel(NULL);
    if (trigger.in_kernel_too)
        prepare_kernel_symbols(settings->target);
    sampler->trigger = trigger;
    sampler->unwinding = settings->unwinding;
    sampler->hotspots = settings->hotspots;
    sampler->family = family_new(settings->debug_folder);
    sampler->profile = empty_profile(settings);
    sampler->events = events_open(sampler_target(settings, process), trigger, error);
    if (sampler->events)
        sampler->unwinder = g_thread_pool_new(unwind_batch, sampler, 1, true, error);
    if (sampler->unwinder)
        sampler->reader = g_thread_try_new("sample reader", read_events, sampler, error);
    return sampler->reader ? g_steal_pointer(&sampler) : NULL;
}

static void stop(Sampler *sampler) {
    if (sampler->reader) {
        events_stop(sampler->events);
        g_thread_join(g_steal_pointer(&sampler->reader));
    }
    if (sampler->unwinder)
        g_thread_pool_free(g_steal_pointer(&sampler->unwinder), false, true);
}

void sampler_free(Sampler *sampler) {
    if (!sampler)
        return;
    stop(sampler);
    g_clear_pointer(&sampler->events, events_free);
    g_clear_pointer(&sampler->profile, profile_free);
    family_free(sampler->family);
    g_free(sampler);
}

Value *sampler_finish(Sampler *sampler) {
    stop(sampler);
    Value *value = value_profile(g_steal_pointer(&sampler->profile));
    value_set(value, "samples", value_number((double)sampler->samples, UNIT_NONE));
    value_set(value, "lost", value_number((double)events_lost(sampler->events), UNIT_NONE));
    value_set(value, "cut", value_number((double)sampler->cut, UNIT_NONE));
    if (sampler->frequency_hz)
        value_set(value, "frequency", value_number(sampler->frequency_hz, UNIT_PER_SECOND));
    else
        value_set(value, "period", value_number((double)sampler->trigger.period, UNIT_NONE));
    bool kernel = sampler->trigger.in_kernel_too;
    g_autofree char *method =
        g_strdup_printf("perf_event_open, %s, %s", kernel ? "user and kernel mode" : "user mode only",
                        unwinding_method(sampler->unwinding));
    value_set(value, "kernel", value_truth(kernel ? VERDICT_HOLDS : VERDICT_FAILS, NULL));
    value_set(value, "method", value_text(method));
    return value;
}

static bool may_sample(TargetKind kind, bool in_kernel_too, GError **error) {
    Trigger trigger = trigger_every_ns(1000ULL * 1000);
    trigger.in_kernel_too = in_kernel_too;
    return trigger_permitted(trigger, kind, error);
}

bool sampler_available(GError **error) {
    return may_sample(TARGET_COMMAND, false, error);
}

bool sampler_sees_kernel(GError **error) {
    return sampler_available(error) &&
           (may_sample(TARGET_COMMAND, true, NULL) ||
            fail(error, "only root may sample the kernel here; run perfnote with sudo, or allow it with "
                        "`sudo sysctl kernel.perf_event_paranoid=1`"));
}

bool sampler_sees_system(GError **error) {
    return may_sample(TARGET_SYSTEM, false, error);
}
