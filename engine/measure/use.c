/* The sampler times itself, and rests long enough to keep within its share of a core. On a large machine, or
 * with many threads to look at, it looks less often. */
#include "measure/use.h"

#include "model/random.h"
#include "os/clock.h"

#include <math.h>
#include <time.h>

static const double share_of_a_core = 0.007;
static const double shortest_rest_s = 0.01;
/* The kernel counts processor time in hundredths of a second, so shorter intervals would be mostly noise. */
static const double shortest_interval_s = 0.2;

struct UseSampler {
    UseLog log;
    Census *census;
    Resources *resources;
    Headcount own;
    int64_t start_ns;
    GAsyncQueue *stop;
    GThread *thread;
};

void use_log_add(UseLog *log, const UseSample *sample) {
    if (log->samples->len == MOST_USE_SAMPLES) {
        UseSample *samples = (UseSample *)log->samples->data;
        for (size_t i = 1; i < MOST_USE_SAMPLES / 2; i++) {
            double peak = fmax(samples[2 * i - 1].machine.memory_used, samples[2 * i].machine.memory_used);
            samples[i] = samples[2 * i];
            samples[i].machine.memory_used = peak;
        }
        samples[MOST_USE_SAMPLES / 2] = samples[MOST_USE_SAMPLES - 1];
        g_array_set_size(log->samples, MOST_USE_SAMPLES / 2 + 1);
    }
    g_array_append_vals(log->samples, sample, 1);
}

/* A process that is reaped in the middle of a census is missed once, so totals are kept from falling. */
static void look(UseSampler *sampler) {
    Headcount now = census_take(sampler->census), *own = &sampler->own;
    *own = (Headcount){fmax(own->user_s, now.user_s),
                       fmax(own->system_s, now.system_s),
                       fmax(own->minor_faults, now.minor_faults),
                       fmax(own->major_faults, now.major_faults),
                       fmax(own->largest_rss_bytes, now.largest_rss_bytes),
                       now.activity,
                       now.ran_s,
                       now.queued_s};
}

static void add_sample(UseSampler *sampler, double time_s) {
    use_log_add(&sampler->log, &(UseSample){time_s, resources_read(sampler->resources), sampler->own});
}

static double thread_cpu_s(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

/* Rests vary at random, so that looks cannot fall in step with a periodic program. Each look has the same
 * weight: how late the sampler wakes depends on what the processes are doing. */
static void *keep_sampling(void *data) {
    UseSampler *sampler = data;
    UseLog *log = &sampler->log;
    Random random = {clock_now_ns()};
    double rest_s = shortest_rest_s, sampled_s = 0;
    while (!g_async_queue_timeout_pop(sampler->stop, (guint64)(rest_s * 1e6))) {
        look(sampler);
        log->seen[sampler->own.activity]++;
        log->ran_s += sampler->own.ran_s;
        log->queued_s += sampler->own.queued_s;
        double now_s = clock_since_s(sampler->start_ns);
        if (now_s - sampled_s >= fmax(shortest_interval_s, now_s / MOST_USE_SAMPLES))
            add_sample(sampler, sampled_s = now_s);
        rest_s = fmax(shortest_rest_s, thread_cpu_s() / share_of_a_core - now_s) +
                 shortest_rest_s * (double)random_below(&random, 1000) / 1000;
    }
    log->cost_s = thread_cpu_s();
    return NULL;
}

UseSampler *use_start(const GArray *launchers) {
    UseSampler *sampler = g_new(UseSampler, 1);
    *sampler = (UseSampler){.log.samples = g_array_new(FALSE, FALSE, sizeof(UseSample)),
                            .census = census_new(launchers),
                            .resources = resources_new("/"),
                            .stop = g_async_queue_new()};
    look(sampler);
    add_sample(sampler, 0);
    sampler->start_ns = clock_now_ns();
    sampler->thread = g_thread_new("use", keep_sampling, sampler);
    return sampler;
}

Value *use_finish(UseSampler *sampler) {
    double end_s = clock_since_s(sampler->start_ns);
    g_async_queue_push(sampler->stop, sampler);
    g_thread_join(sampler->thread);
    g_autoptr(GArray) samples = sampler->log.samples;
    /* A last interval that would be too short joins the one before it. */
    const UseSample *last = &g_array_index(samples, UseSample, samples->len - 1);
    if (samples->len > 1 && end_s - last->time_s < shortest_interval_s / 2)
        g_array_set_size(samples, samples->len - 1);
    look(sampler);
    add_sample(sampler, end_s);
    Value *value = use_value(&sampler->log);
    g_async_queue_unref(sampler->stop);
    resources_free(sampler->resources);
    census_free(sampler->census);
    g_free(sampler);
    return value;
}
