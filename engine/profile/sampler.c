/* Two threads work while the subject runs. The reader only empties the kernel's small rings, so that no
 * sample is lost while the unwinder reads the tables of a large program. The unwinder folds each sample into
 * the profile and forgets it, so little is left to do when the subject ends. */
#include "profile/sampler.h"

#include "model/profile.h"
#include "profile/family.h"
#include "profile/unwind.h"

#include <math.h>
#include <stdatomic.h>

enum {
    HIGHEST_FREQUENCY_HZ = 20000, /* beyond it the kernel's timer skips periods, and does not say so */
    LARGEST_BACKLOG_BYTES = 64 << 20,
    BACKLOG_PAUSE_US = 1000,
};

struct Sampler {
    double frequency_hz;
    uint64_t period_ns;
    Events *events;
    GThread *reader;
    GThreadPool *unwinder; /* of one thread, which takes batches of events in order */
    atomic_size_t backlog_bytes;

    /* The unwinder's, until it has stopped. */
    Family *family;
    Profile *profile;
    uint64_t cut;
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
    uint32_t node = unwind_into(sampler->profile, process->name, process->space, &event->sample, &cut);
    profile_add(sampler->profile, node, (double)sampler->period_ns, 1);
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

Sampler *sampler_new(Process *process, const SamplerSettings *settings, GError **error) {
    if (!(settings->frequency_hz >= 1 && settings->frequency_hz <= HIGHEST_FREQUENCY_HZ)) {
        fail(error, "cannot take %g samples a second; choose a frequency from 1/s to %d/s",
             settings->frequency_hz, HIGHEST_FREQUENCY_HZ);
        return NULL;
    }
    g_autoptr(Sampler) sampler = g_new0(Sampler, 1);
    sampler->frequency_hz = settings->frequency_hz;
    sampler->period_ns = llround(1e9 / settings->frequency_hz);
    sampler->family = family_new(settings->debug_folder);
    sampler->profile = profile_new("CPU time", UNIT_SECONDS, 1e-9);
    sampler->events = events_open(process_launcher(process), sampler->period_ns, error);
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
    value_set(value, "samples", value_number(profile_total(value->profile).samples, UNIT_NONE));
    value_set(value, "lost", value_number((double)events_lost(sampler->events), UNIT_NONE));
    value_set(value, "cut", value_number((double)sampler->cut, UNIT_NONE));
    value_set(value, "frequency", value_number(sampler->frequency_hz, UNIT_PER_SECOND));
    value_set(value, "method", value_text("perf_event_open, user mode only, DWARF unwinding"));
    return value;
}

bool sampler_available(GError **error) {
    return events_permitted(error);
}
