/* Wall time is split four ways: running, queued for a processor, blocked and asleep. The largest part
 * decides. Time in the queue is left out, because it tells of the machine's other work and not of the
 * block's. */
#include "measure/bottleneck.h"

#include "model/format.h"

#include <math.h>

enum { FEWEST_LOOKS = 8 };

/* Beyond this share, too little of the time is left to judge by. */
static const double most_queued = 0.95;
/* A page fault costs from under 1 µs to a few tens in a VM. Fewer than this cannot explain the kernel's time.
 */
static const double fewest_faults_per_system_s = 20e3;
/* Starting programs also faults a great deal, but in small processes. */
static const double smallest_rss_bytes = 32 << 20;

typedef struct {
    double running, queued, blocked, asleep;
} Shares;

/* Looking disturbs: a thread that wakes during a look may queue behind the sampler, and is found runnable. So
 * where threads live long enough for the scheduler's account to be representative, it bounds the looks. */
static double runnable_share(const Symptoms *symptoms, size_t looks, double cpus) {
    const double long_life_s = 0.02;
    double seen = (double)symptoms->runnable / (double)looks;
    if (symptoms->runnable == looks || symptoms->ran_s <= long_life_s * (double)symptoms->runnable)
        return seen;
    return fmin(seen, cpus * (1 + symptoms->queued_s / symptoms->ran_s));
}

/* With several threads at work, CPU time exceeds the time in which any was running. */
static Shares shares_of(const Symptoms *symptoms, size_t looks) {
    double cpus = (symptoms->user_s + symptoms->system_s) / symptoms->wall_s;
    double runnable = runnable_share(symptoms, looks, cpus), running = fmin(runnable, cpus);
    double share_a_look = (1 - runnable) / fmax(1, (double)(symptoms->blocked + symptoms->asleep));
    return (Shares){running, runnable - running, share_a_look * (double)symptoms->blocked,
                    share_a_look * (double)symptoms->asleep};
}

static const char *judge_running(const Symptoms *symptoms, GString *evidence) {
    double cpu_s = symptoms->user_s + symptoms->system_s;
    g_string_append_printf(evidence, " They kept %.2f processors busy, %.0f%% of that in the kernel",
                           cpu_s / symptoms->wall_s, 100 * symptoms->system_s / cpu_s);
    if (symptoms->system_s < symptoms->user_s || symptoms->largest_rss_bytes < smallest_rss_bytes ||
        symptoms->minor_faults < fewest_faults_per_system_s * symptoms->system_s) {
        g_string_append(evidence, ". Waiting for cache misses counts as running.");
        return "CPU-bound";
    }
    g_autofree char *faults = format_number(symptoms->minor_faults, UNIT_NONE);
    g_string_append_printf(evidence, ", which served %s page faults for them.", faults);
    return "memory-bound";
}

/* Blocked for pages that the kernel had to evict, or for data that was never in memory? */
static const char *judge_blocked(const Symptoms *symptoms, double blocked_s, GString *evidence) {
    const double slowest_fault_s = 0.02;
    if (!(symptoms->memory_stall_s > blocked_s / 2 && symptoms->major_faults * slowest_fault_s > blocked_s))
        return "I/O-bound";
    g_autofree char *faults = format_number(symptoms->major_faults, UNIT_NONE);
    g_string_append_printf(evidence, " They took %s major faults while the machine was short of memory.",
                           faults);
    return "memory-bound";
}

static const char *judge(const Symptoms *symptoms, Shares shares, GString *evidence) {
    if (shares.running > fmax(shares.blocked, shares.asleep))
        return judge_running(symptoms, evidence);
    if (shares.blocked > shares.asleep)
        return judge_blocked(symptoms, shares.blocked * symptoms->wall_s, evidence);
    g_string_append(evidence, " A sleeper waits for a lock, a timer, a pipe or the network.");
    return "wait-bound";
}

/* To a hundredth, since there are seldom many more looks than that. */
static Value *share_value(double share) {
    return value_number(round(100 * share) / 100, UNIT_PERCENT);
}

static void set_shares(Value *value, Shares shares) {
    value_set(value, "running", share_value(shares.running));
    value_set(value, "queued", share_value(shares.queued));
    value_set(value, "blocked", share_value(shares.blocked));
    value_set(value, "asleep", share_value(shares.asleep));
}

static void withhold_verdict(Value *value, const char *reason) {
    value_set(value, "verdict", value_unavailable(CAUSE_UNMEASURED, "%s", reason));
    value_set(value, "evidence", value_unavailable(CAUSE_UNMEASURED, "%s", reason));
    set_shares(value, (Shares){NAN, NAN, NAN, NAN});
}

void bottleneck_judge(const Symptoms *symptoms, Value *value) {
    size_t looks = symptoms->runnable + symptoms->blocked + symptoms->asleep;
    if (looks < FEWEST_LOOKS) {
        withhold_verdict(value, "too few samples saw a process of the block's own; let it run for longer");
        return;
    }
    Shares shares = shares_of(symptoms, looks);
    if (shares.queued > most_queued) {
        withhold_verdict(value, "other work kept the block waiting for a processor nearly all the time; run "
                                "it on a quieter machine");
        return;
    }
    g_autoptr(GString) evidence = g_string_new(NULL);
    g_string_printf(evidence,
                    "By %zu samples, the block's processes were running for %.0f%% of the time, queued for a "
                    "processor for %.0f%%, blocked on I/O for %.0f%% and all asleep for %.0f%%.",
                    looks, 100 * shares.running, 100 * shares.queued, 100 * shares.blocked,
                    100 * shares.asleep);
    value_set(value, "verdict", value_text(judge(symptoms, shares, evidence)));
    if (shares.queued > 0.25)
        g_string_append(evidence,
                        " Other work or a CPU quota kept them queued, which the verdict leaves out.");
    value_set(value, "evidence", value_text(evidence->str));
    set_shares(value, shares);
}
