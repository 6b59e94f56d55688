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
    Resources *resources;
    int64_t start_ns, run_start_ns;
    GAsyncQueue *stop;
    GThread *thread;
    GMutex lock;    /* of the three below */
    pid_t launcher; /* 0 between runs */
    Headcount last; /* the launcher's highest totals so far */
    Headcount own;  /* the totals of all runs */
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

/* A process that is reaped in the middle of a census is missed once, so a fall is not believed. */
static void advance(double *total, double *last, double now) {
    *total += fmax(0, now - *last);
    *last = fmax(*last, now);
}

/* The caller holds the lock. */
static Headcount count_own(UseSampler *sampler) {
    Headcount now = sampler->launcher ? census_take(sampler->launcher) : (Headcount){0};
    Headcount *own = &sampler->own, *last = &sampler->last;
    advance(&own->user_s, &last->user_s, now.user_s);
    advance(&own->system_s, &last->system_s, now.system_s);
    advance(&own->minor_faults, &last->minor_faults, now.minor_faults);
    advance(&own->major_faults, &last->major_faults, now.major_faults);
    own->largest_rss_bytes = fmax(own->largest_rss_bytes, now.largest_rss_bytes);
    return now;
}

/* Gives the totals so far. */
static Headcount look(UseSampler *sampler) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&sampler->lock);
    Headcount now = count_own(sampler);
    sampler->log.seen[now.activity]++;
    sampler->log.ran_s += now.ran_s;
    sampler->log.queued_s += now.queued_s;
    return sampler->own;
}

void use_begin_run(UseSampler *sampler, pid_t launcher) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&sampler->lock);
    sampler->launcher = launcher;
    sampler->last = census_take(launcher);
    sampler->run_start_ns = clock_now_ns();
}

void use_end_run(UseSampler *sampler) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&sampler->lock);
    sampler->log.runs_s += clock_since_s(sampler->run_start_ns);
    count_own(sampler);
    sampler->launcher = 0;
}

static void add_sample(UseSampler *sampler, double time_s, Headcount own) {
    use_log_add(&sampler->log, &(UseSample){time_s, resources_read(sampler->resources), own});
}

/* Rests vary at random, so that looks cannot fall in step with a periodic program. Each look has the same
 * weight: how late the sampler wakes depends on what the processes are doing. */
static void *keep_sampling(void *data) {
    UseSampler *sampler = data;
    Random random = {clock_now_ns()};
    double rest_s = shortest_rest_s, sampled_s = 0;
    while (!g_async_queue_timeout_pop(sampler->stop, (guint64)(rest_s * 1e6))) {
        Headcount own = look(sampler);
        double now_s = clock_since_s(sampler->start_ns);
        if (now_s - sampled_s >= fmax(shortest_interval_s, now_s / MOST_USE_SAMPLES))
            add_sample(sampler, sampled_s = now_s, own);
        rest_s = fmax(shortest_rest_s, clock_thread_cpu_s() / share_of_a_core - now_s) +
                 shortest_rest_s * (double)random_below(&random, 1000) / 1000;
    }
    sampler->log.cost_s = clock_thread_cpu_s();
    return NULL;
}

UseSampler *use_start(void) {
    UseSampler *sampler = g_new(UseSampler, 1);
    *sampler = (UseSampler){.log.samples = g_array_new(FALSE, FALSE, sizeof(UseSample)),
                            .resources = resources_new("/"),
                            .stop = g_async_queue_new()};
    g_mutex_init(&sampler->lock);
    add_sample(sampler, 0, sampler->own);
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
    add_sample(sampler, end_s, sampler->own);
    Value *value = use_value(&sampler->log);
    g_async_queue_unref(sampler->stop);
    resources_free(sampler->resources);
    g_mutex_clear(&sampler->lock);
    g_free(sampler);
    return value;
}
