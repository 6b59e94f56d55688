#include "profile/timer.h"

#include <math.h>

bool timer_suits(const SamplerSettings *settings) {
    return settings->target.kind == TARGET_COMMAND && !settings->event && settings->unwinding == UNWIND_DWARF;
}

Preloading *timer_prepare(const SamplerSettings *settings, char ***environment, GError **error) {
    Preloading *preloading = preloading_new("timer.so", settings->debug_folder, environment, error);
    if (preloading)
        preloading_arena(preloading)->setting = llround(1e9 / settings->frequency_hz);
    return preloading;
}

static bool is_cut(const Profile *profile, uint32_t node) {
    for (; node != PROFILE_ROOT; node = profile->nodes[node].parent)
        if (g_str_equal(profile->frames[profile->nodes[node].frame].name, "[cut]"))
            return true;
    return false;
}

static void count_hotspots(Preloading *preloading, const ArenaStack *stack, Hotspots *hotspots) {
    const Site *sites[ARENA_DEPTH];
    size_t depth = preloading_sites(preloading, stack, sites);
    hotspots_count(hotspots, sites, depth, (double)stack->count);
}

Value *timer_finish(Preloading *preloading, const SamplerSettings *settings, GError **error) {
    Profile *profile = preloading_check(preloading, error) ? sampler_plan(settings, error) : NULL;
    if (!profile)
        return NULL;
    double cut = 0;
    uint32_t cursor = 0;
    for (const ArenaStack *stack; (stack = preloading_next_stack(preloading, &cursor));) {
        uint32_t node = preloading_add_stack(preloading, stack, profile);
        profile_add(profile, node, (double)stack->weight, (double)stack->count);
        cut += is_cut(profile, node) ? (double)stack->count : 0;
        if (settings->hotspots)
            count_hotspots(preloading, stack, settings->hotspots);
    }
    Tally total = profile_total(profile);
    double achieved_hz =
        total.weight > 0 ? total.samples / (total.weight * profile->factor) : settings->frequency_hz;
    Value *value = value_profile(profile);
    value_set(value, "samples", value_number(total.samples, UNIT_NONE));
    value_set(value, "cut", value_number(cut, UNIT_NONE));
    preloading_set_gaps(preloading, value);
    value_set(value, "frequency", value_number(round(achieved_hz), UNIT_PER_SECOND));
    value_set_flag(value, "kernel");
    value_set(value, "method",
              value_text("a preloaded CPU-time timer, since perf_event_open is refused here; time in the "
                         "kernel counts for the function that entered it"));
    return value;
}

bool cpu_profiles_available(GError **error) {
    if (sampler_available(NULL))
        return true;
    g_auto(GStrv) environment = NULL;
    Preloading *preloading = timer_prepare(&(SamplerSettings){.frequency_hz = 1}, &environment, error);
    if (!preloading)
        return false;
    preloading_free(preloading);
    return true;
}
