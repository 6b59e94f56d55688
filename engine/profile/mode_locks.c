/* mode=locks: waits by stack, and a table of locks, from the library that helpers/locks.c is part of. */
#include "model/table.h"
#include "profile/lock_labels.h"
#include "profile/mode.h"

#include <math.h>

enum { LOCKS_WITH_HISTOGRAMS = 20 };

typedef struct {
    double total_ns, most_ns, buckets[ARENA_BUCKETS];
} Times;

/* The sum of some tallies. */
typedef struct {
    uint32_t lock;
    double acquired, contended, failed;
    Times wait, hold;
} Sum;

/* Gives every field a number, and so a unit. */
static const Sum typical = {.acquired = 1, .hold.total_ns = 1};

static void add_times(Times *sum, const ArenaTimes *times) {
    sum->total_ns += (double)times->total_ns;
    sum->most_ns = fmax(sum->most_ns, (double)times->most_ns);
    for (size_t i = 0; i < ARENA_BUCKETS; i++)
        sum->buckets[i] += (double)times->buckets[i];
}

static void add_tally(Sum *sum, const ArenaTally *tally) {
    sum->acquired += (double)tally->acquired;
    sum->contended += (double)tally->contended;
    sum->failed += (double)tally->failed;
    add_times(&sum->wait, &tally->wait);
    add_times(&sum->hold, &tally->hold);
}

static int longest_wait_first(const void *left, const void *right) {
    const Sum *a = left, *b = right;
    double lead = b->wait.total_ns != a->wait.total_ns ? b->wait.total_ns - a->wait.total_ns
                                                       : b->acquired - a->acquired;
    return (lead > 0) - (lead < 0);
}

/* A Sum for each lock, in the table's order. */
static GArray *sum_tallies(const Arena *arena, Sum *all) {
    GArray *sums = g_array_new(false, true, sizeof(Sum));
    g_array_set_size(sums, MIN(arena->last_lock, ARENA_LOCKS - 1) + 1);
    for (uint32_t i = 0; i <= MIN(arena->last_tally, ARENA_TALLIES - 1); i++) {
        uint32_t lock = arena->tallies[i].lock % sums->len;
        g_array_index(sums, Sum, lock).lock = lock;
        add_tally(&g_array_index(sums, Sum, lock), &arena->tallies[i]);
        add_tally(all, &arena->tallies[i]);
    }
    g_array_sort(sums, longest_wait_first);
    return sums;
}

static Value *hold_time(const Sum *sum, double ns) {
    return sum->hold.total_ns || !sum->acquired
               ? value_number(ns / 1e9, UNIT_SECONDS)
               : value_unavailable_in(UNIT_SECONDS, CAUSE_UNMEASURED,
                                      "no thread released what it had acquired");
}

static void set_totals(Value *value, const Sum *sum) {
    value_set(value, "acquired", value_number(sum->acquired, UNIT_NONE));
    value_set(value, "contended", value_number(sum->contended, UNIT_NONE));
    value_set(value, "contended_share",
              sum->acquired ? value_number(sum->contended / sum->acquired, UNIT_PERCENT)
                            : value_unavailable_in(UNIT_PERCENT, CAUSE_UNMEASURED, "nothing was acquired"));
    value_set(value, "wait", value_number(sum->wait.total_ns / 1e9, UNIT_SECONDS));
    value_set(value, "hold", hold_time(sum, sum->hold.total_ns));
}

static Value *lock_row(const char *label, const char *kind, const Sum *sum) {
    Value *row = value_record();
    value_set(row, TABLE_LABEL, value_text(label));
    value_set(row, "kind", value_text(kind));
    set_totals(row, sum);
    value_set(row, "failed", value_number(sum->failed, UNIT_NONE));
    value_set(row, "max_wait", value_number(sum->wait.most_ns / 1e9, UNIT_SECONDS));
    value_set(row, "max_hold", hold_time(sum, sum->hold.most_ns));
    return row;
}

static Value *step_row(const char *label, int step, double count) {
    Value *row = value_record();
    value_set(row, "lock", value_text(label));
    value_set(row, "from", value_number(ldexp(1e-9, step), UNIT_SECONDS));
    value_set(row, "to", value_number(ldexp(2e-9, step), UNIT_SECONDS));
    value_set(row, "count", value_number(count, UNIT_NONE));
    return row;
}

static void add_histogram(Table *table, const char *label, const Times *times) {
    int first = 0, last = ARENA_BUCKETS - 1;
    while (first <= last && !times->buckets[first])
        first++;
    while (first <= last && !times->buckets[last])
        last--;
    for (int step = first; step <= last; step++) {
        g_autoptr(Value) row = step_row(label, step, times->buckets[step]);
        table_add_row(table, row);
    }
}

/* Gives VALUE an empty table with the columns of EXAMPLE, which is taken. The table is borrowed. */
static Table *set_table(Value *value, const char *name, Value *example) {
    g_autoptr(Table) one_row = table_new();
    table_add_row(one_row, example);
    value_unref(example);
    Table *table = table_pick(one_row, NULL, 0);
    value_set(value, name, value_table(table));
    return table;
}

typedef struct {
    Table *locks, *waits, *holds;
} Tables;

static Value *empty_value(Tables *tables) {
    Value *value = value_profile(profile_new("Waiting for locks", UNIT_SECONDS, 1e-9));
    *tables = (Tables){set_table(value, "locks", lock_row("", "", &typical)),
                       set_table(value, "waits", step_row("", 0, 0)),
                       set_table(value, "holds", step_row("", 0, 0))};
    return value;
}

static Value *plan(G_GNUC_UNUSED const SamplerSettings *settings, G_GNUC_UNUSED GError **error) {
    Value *value = empty_value(&(Tables){0});
    for (size_t i = 0; i < value_field_count(value); i++)
        value_field(value, i)->value->open = true;
    g_autoptr(Value) totals = value_record();
    set_totals(totals, &typical);
    for (size_t i = 0; i < value_field_count(totals); i++)
        value_set(value, value_field(totals, i)->name,
                  value_pending(value_field(totals, i)->value->quantity.unit));
    preloading_set_gaps(NULL, value);
    return value;
}

static void *prepare(const SamplerSettings *settings, char ***environment, GError **error) {
    return preloading_new("locks.so", settings->debug_folder, environment, error);
}

static void fill_tables(Preloading *preloading, const GArray *sums, Tables tables) {
    g_autoptr(LockLabels) labels = lock_labels_new(preloading);
    for (size_t i = 0; i < sums->len; i++) {
        const Sum *sum = &g_array_index(sums, Sum, i);
        if (!sum->acquired && !sum->failed)
            continue;
        g_autofree char *label = lock_label(labels, sum->lock);
        const char *kind = sum->lock ? lock_kind_name(&preloading_arena(preloading)->locks[sum->lock]) : "";
        g_autoptr(Value) row = lock_row(label, kind, sum);
        table_add_row(tables.locks, row);
        if (i < LOCKS_WITH_HISTOGRAMS) {
            add_histogram(tables.waits, label, &sum->wait);
            add_histogram(tables.holds, label, &sum->hold);
        }
    }
}

static Value *finish(void *preloading, GError **error) {
    if (!preloading_check(preloading, error))
        return NULL;
    Tables tables;
    Value *value = empty_value(&tables);
    uint32_t cursor = 0;
    for (const ArenaStack *stack; (stack = preloading_next_stack(preloading, &cursor));)
        profile_add(value->profile, preloading_add_stack(preloading, stack, value->profile),
                    (double)stack->weight, 0);
    Sum all = {0};
    g_autoptr(GArray) sums = sum_tallies(preloading_arena(preloading), &all);
    fill_tables(preloading, sums, tables);
    set_totals(value, &all);
    preloading_set_gaps(preloading, value);
    value_set(value, "method", value_text("a preloaded library that times every wait and hold"));
    return value;
}

const ProfileMode mode_locks = {.name = "locks",
                                .summary = "time spent waiting for locks",
                                .plan = plan,
                                .prepare = prepare,
                                .finish = finish,
                                .free = preloading_free};
