/* How much of a profile lies under a function. */
#include "base/suggest.h"
#include "calc/arithmetic.h"
#include "calc/function.h"
#include "model/profile.h"
#include "model/statistics.h"

#include <math.h>
#include <stdlib.h>

enum { NOISE_SOURCES = 64 };

/* Shares of one profile rest on the same samples: when one reads high, a rival reads low. The count n of each
 * stack has noise sqrt(n), which pulls a share p by 1 - p from inside and by -p from outside. Adds those
 * pulls to PULLS, where the stacks of a large profile share sources of noise under random signs (a count
 * sketch). */
static void add_pulls(const Profile *profile, const bool *chosen, double p, double *pulls) {
    g_autofree bool *inside = g_new0(bool, profile->node_count);
    size_t stacks = 0;
    for (uint32_t i = 0; i < profile->node_count; i++) {
        const StackNode *node = &profile->nodes[i];
        inside[i] = i != PROFILE_ROOT && (inside[node->parent] || chosen[node->frame]);
        double sign = random_seed_mix(profile->seed, i) & 1 ? 1 : -1;
        if (node->samples > 0)
            pulls[stacks++ % NOISE_SOURCES] += sign * (inside[i] - p) * sqrt(node->samples);
    }
}

static int by_noise(const void *a, const void *b) {
    double x = **(double *const *)a;
    double y = **(double *const *)b;
    return (x > y) - (x < y);
}

/* A draw from SOURCE for each replicate, which every share of PROFILE takes. Borrowed. */
static const double *noise_of(const Profile *profile, size_t source) {
    g_autofree char *key = g_strdup_printf("noise %zu", source);
    double *noise = g_hash_table_lookup(profile->draws, key);
    if (noise)
        return noise;
    noise = g_new(double, REPLICATES);
    Random random = {random_seed_mix(profile->seed, random_seed(key))};
    for (size_t i = 0; i < REPLICATES; i++)
        noise[i] = random_normal(&random);
    g_hash_table_insert(profile->draws, g_steal_pointer(&key), noise);
    return noise;
}

/* Reorders the REPLICATES of the share P so that they rise and fall with the noise of its stacks. */
static void correlate(double *replicates, const Profile *profile, const bool *chosen, double p) {
    double pulls[NOISE_SOURCES] = {0};
    add_pulls(profile, chosen, p, pulls);
    double sorted[REPLICATES];
    double *slots[REPLICATES];
    for (size_t i = 0; i < REPLICATES; i++) {
        sorted[i] = replicates[i];
        slots[i] = &replicates[i];
        replicates[i] = 0;
    }
    for (size_t source = 0; source < NOISE_SOURCES; source++) {
        const double *noise = pulls[source] != 0 ? noise_of(profile, source) : NULL;
        for (size_t i = 0; noise && i < REPLICATES; i++)
            replicates[i] += pulls[source] * noise[i];
    }
    statistics_sort(sorted, REPLICATES);
    qsort(slots, REPLICATES, sizeof *slots, by_noise);
    for (size_t i = 0; i < REPLICATES; i++)
        *slots[i] = sorted[i];
}

/* Jeffreys's Beta(k + 1/2, n - k + 1/2) for k samples of n, which leaves room for doubt even at none and at
 * all. Where the samples inside weigh more than those outside, the odds grow to match. */
static double *share_replicates(Tally part, Tally whole, uint64_t seed) {
    Tally rest = {whole.weight - part.weight, MAX(whole.samples - part.samples, 0)};
    bool both = part.samples > 0 && rest.samples > 0 && part.weight > 0 && rest.weight > 0;
    double heavier = both ? (part.weight / part.samples) / (rest.weight / rest.samples) : 1;
    Random random = {random_seed_mix(seed, (uint64_t)part.samples)};
    double *replicates = g_new(double, REPLICATES);
    for (size_t i = 0; i < REPLICATES; i++) {
        double draw = random_beta(&random, part.samples + 0.5, rest.samples + 0.5);
        replicates[i] = draw * heavier / (draw * heavier + 1 - draw);
    }
    return replicates;
}

/* Drawing them costs far more than the rest of a share, and a page asks for the same ones many times. */
static const double *replicates_of(const Profile *profile, const char *pattern, const bool *chosen,
                                   Tally part) {
    g_autofree char *key = g_strconcat("share ", pattern, NULL);
    double *replicates = g_hash_table_lookup(profile->draws, key);
    if (replicates)
        return replicates;
    Tally whole = profile_total(profile);
    replicates = share_replicates(part, whole, profile->seed);
    if (part.samples > 0 && part.samples < whole.samples)
        correlate(replicates, profile, chosen, part.samples / whole.samples);
    g_hash_table_insert(profile->draws, g_steal_pointer(&key), replicates);
    return replicates;
}

static Value *no_such_frame(const Profile *profile, const char *name) {
    g_auto(Suggester) names = suggester_for(name);
    for (uint32_t i = 0; i < profile->frame_count; i++)
        suggester_offer(&names, profile->frames[i].name);
    g_autofree char *reason =
        g_strdup_printf("no function in the profile matches \"%s\" (missing=0 would count that as none)%s",
                        name, suggester_hint(&names));
    return value_unavailable_in(UNIT_PERCENT, CAUSE_UNMEASURED, reason);
}

static Value *share(const Call *call, GError **error) {
    const Value *missing = call->arguments[2];
    if (missing && missing->type == VALUE_QUANTITY && missing->quantity.number != 0) {
        fail(error, "\"missing\" can only be 0, which counts a function that is not in the profile as none");
        return NULL;
    }
    const Value *absent = operand_unavailable(call->arguments, call->count);
    if (call->arguments[0]->open)
        return unavailable_pending(&UNIT_PERCENT);
    if (absent)
        return unavailable_like(absent, &UNIT_PERCENT);
    const Profile *profile = call->arguments[0]->profile;
    Tally whole = profile_total(profile);
    if (whole.weight <= 0)
        return value_unavailable_in(UNIT_PERCENT, CAUSE_UNMEASURED, "the profile is empty");
    g_autofree bool *chosen = profile_match(profile, call->arguments[1]->text);
    if (!chosen && !missing)
        return no_such_frame(profile, call->arguments[1]->text);
    Tally part = chosen ? profile_tally(profile, chosen) : (Tally){0};
    Value *result = value_number(part.weight / whole.weight, UNIT_PERCENT);
    if (whole.samples > 0)
        result->quantity.replicates = g_memdup2(
            replicates_of(profile, call->arguments[1]->text, chosen, part), REPLICATES * sizeof(double));
    return result;
}

static Value *total(const Call *call, G_GNUC_UNUSED GError **error) {
    const Value *argument = call->arguments[0];
    if (argument->type == VALUE_UNAVAILABLE)
        return unavailable_like(argument, NULL);
    const Profile *profile = argument->profile;
    if (argument->open)
        return unavailable_pending(&profile->unit);
    Value *result = value_number(profile_total(profile).weight * profile->factor, profile->unit);
    if (result->type == VALUE_QUANTITY)
        result->quantity.origin = profile->origin;
    return result;
}

static Value *weight(const Call *call, GError **error) {
    g_autoptr(Value) whole = total(call, error);
    g_autoptr(Value) fraction = share(call, error);
    if (!fraction)
        return NULL;
    bool none_of_nothing = call->arguments[2] && whole->type == VALUE_QUANTITY && whole->quantity.number == 0;
    return none_of_nothing ? value_ref(whole) : arithmetic_apply('*', whole, fraction, error);
}

const Function stack_functions[] = {
    {"total", {{"profile", .takes = TAKES_PROFILE}}, "the weight of all stacks", .call = total},
    {"weight",
     {{"profile", .takes = TAKES_PROFILE}, {"name", .takes = TAKES_TEXT}, {"missing", TAKES_QUANTITY, true}},
     "the weight of the stacks that have a function",
     weight,
     .elementwise = true},
    {"share",
     {{"profile", .takes = TAKES_PROFILE}, {"name", .takes = TAKES_TEXT}, {"missing", TAKES_QUANTITY, true}},
     "that weight as a percentage of the total",
     share,
     .elementwise = true},
    {0},
};
