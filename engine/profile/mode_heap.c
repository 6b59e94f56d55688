/* mode=heap: bytes allocated by stack, from the library that helpers/heap.c is part of. */
#include "model/table.h"
#include "profile/mode.h"
#include "profile/preloading.h"

#include <math.h>

typedef enum { ALLOCATED, COUNTS, AT_PEAK, NEVER_FREED, VIEWS } View;

static const struct {
    const char *field, *total, *event;
} views[VIEWS] = {
    [ALLOCATED] = {NULL, "allocated", "Bytes allocated"},
    [COUNTS] = {"counts", "allocations", "Allocations"},
    [AT_PEAK] = {"at_peak", "peak", "Bytes live at the peak"},
    [NEVER_FREED] = {"never_freed", "leaked", "Bytes never freed"},
};

static Value *empty_views(Profile *profiles[VIEWS]) {
    for (View view = 0; view < VIEWS; view++)
        profiles[view] = profile_new(views[view].event, view == COUNTS ? UNIT_NONE : UNIT_BYTES, 1);
    Value *value = value_profile(profiles[ALLOCATED]);
    for (View view = COUNTS; view < VIEWS; view++)
        value_set(value, views[view].field, value_profile(profiles[view]));
    return value;
}

static Value *timeline_of(const ArenaProcess *process) {
    Table *table = table_new();
    Column *times = table_set(table, "time", column_new(COLUMN_NUMBERS, UNIT_SECONDS));
    Column *live = table_set(table, "live", column_new(COLUMN_NUMBERS, UNIT_BYTES));
    for (uint32_t i = 0; i < MIN(process->step_count, ARENA_TIMELINE_STEPS); i++) {
        column_add_number(times, ldexp(i, (int)process->step_shift) / 1e9);
        column_add_number(live, (double)process->timeline[i].most_bytes);
    }
    return value_table(table);
}

static Value *plan(G_GNUC_UNUSED const SamplerSettings *settings, G_GNUC_UNUSED GError **error) {
    Profile *profiles[VIEWS];
    Value *value = empty_views(profiles);
    for (View view = 0; view < VIEWS; view++)
        value_set(value, views[view].total, value_pending(profiles[view]->unit));
    value_set(value, "frees", value_pending(UNIT_NONE));
    value_set(value, "timeline", timeline_of(&(ArenaProcess){0}));
    for (size_t i = 0; i < value_field_count(value); i++)
        value_field(value, i)->value->open = value_field(value, i)->value->type != VALUE_UNAVAILABLE;
    preloading_set_gaps(NULL, value);
    return value;
}

static void *prepare(const SamplerSettings *settings, char ***environment, GError **error) {
    return preloading_new("heap.so", settings->debug_folder, environment, error);
}

static void add_stacks(Preloading *preloading, uint32_t highest, Profile *profiles[VIEWS]) {
    uint64_t peak_count = preloading_arena(preloading)->processes[highest].peak_count;
    uint32_t cursor = 0;
    for (const ArenaStack *stack; (stack = preloading_next_stack(preloading, &cursor));) {
        uint64_t at_peak = stack->peak_count == peak_count ? stack->peak_bytes : stack->live_bytes;
        const uint64_t weights[VIEWS] = {[ALLOCATED] = stack->weight,
                                         [COUNTS] = stack->count,
                                         [AT_PEAK] = stack->process == highest ? at_peak : 0,
                                         [NEVER_FREED] = stack->live_bytes};
        for (View view = 0; view < VIEWS; view++)
            if (weights[view])
                profile_add(profiles[view], preloading_add_stack(preloading, stack, profiles[view]),
                            (double)weights[view], 0);
    }
}

static Value *finish(void *preloading, GError **error) {
    if (!preloading_check(preloading, error))
        return NULL;
    const Arena *arena = preloading_arena(preloading);
    uint32_t highest = 0;
    uint64_t frees = 0;
    for (uint32_t i = 1; i <= MIN(arena->last_process, ARENA_PROCESSES - 1); i++) {
        frees += arena->processes[i].frees;
        if (arena->processes[i].peak_bytes > arena->processes[highest].peak_bytes)
            highest = i;
    }
    Profile *profiles[VIEWS];
    Value *value = empty_views(profiles);
    add_stacks(preloading, highest, profiles);
    for (View view = 0; view < VIEWS; view++)
        value_set(value, views[view].total,
                  value_number(profile_total(profiles[view]).weight, profiles[view]->unit));
    value_set(value, "frees", value_number((double)frees, UNIT_NONE));
    value_set(value, "timeline", timeline_of(&arena->processes[highest]));
    preloading_set_gaps(preloading, value);
    value_set(value, "method", value_text("a preloaded library that counts every allocation"));
    return value;
}

const ProfileMode mode_heap = {.name = "heap",
                               .summary = "bytes allocated, live at the peak and never freed",
                               .plan = plan,
                               .prepare = prepare,
                               .finish = finish,
                               .free = preloading_free};
