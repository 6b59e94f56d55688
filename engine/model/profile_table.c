#include "model/profile_table.h"

#include <math.h>
#include <string.h>

typedef enum { NOW, BASE, SIDES } Side;

typedef struct {
    double self, total, samples;
} Cost;

typedef struct {
    const char *name;
    Cost costs[SIDES];
    uint32_t open_calls;    /* how often it is on the stack that is being visited */
    double rank, tie_break; /* the larger comes first */
} Function;

static GHashTable *functions_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
}

static Function *function_named(GHashTable *functions, const char *name) {
    Function *function = g_hash_table_lookup(functions, name);
    if (!function) {
        function = g_new0(Function, 1);
        function->name = name;
        g_hash_table_insert(functions, (char *)name, function);
    }
    return function;
}

/* The root is nobody's child or sibling, so it stands for none. */
typedef struct {
    uint32_t first_child, next_sibling;
} Links;

static Links *links_of(const Profile *profile) {
    Links *links = g_new0(Links, profile->node_count);
    for (uint32_t i = profile->node_count - 1; i > PROFILE_ROOT; i--) {
        Links *parent = &links[profile->nodes[i].parent];
        links[i].next_sibling = parent->first_child;
        parent->first_child = i;
    }
    return links;
}

/* Only the outermost call of a function counts towards its total. */
static void leave_call(Function *function, Side side, const StackNode *node, double inclusive) {
    function->costs[side].self += node->weight;
    function->costs[side].samples += node->samples;
    if (--function->open_calls == 0)
        function->costs[side].total += inclusive;
}

/* Visits the nodes depth first, and returns their weight. SUMS has, for each depth, the weight met so far
 * under the open call. */
static double visit_calls(const Profile *profile, Function **of_frame, Side side) {
    g_autofree Links *links = links_of(profile);
    g_autofree double *sums = g_new0(double, profile->node_count);
    uint32_t depth = 0;
    for (uint32_t node = PROFILE_ROOT, next = links[node].first_child; next || depth > 0;) {
        if (next) {
            node = next;
            of_frame[profile->nodes[node].frame]->open_calls++;
            sums[++depth] = profile->nodes[node].weight;
            next = links[node].first_child;
            /* Siblings lie far apart; the next is fetched while this one's callees are visited. */
            __builtin_prefetch(&profile->nodes[links[node].next_sibling]);
            __builtin_prefetch(&links[links[node].next_sibling]);
        } else {
            leave_call(of_frame[profile->nodes[node].frame], side, &profile->nodes[node], sums[depth]);
            sums[depth - 1] += sums[depth];
            depth--;
            next = links[node].next_sibling;
            node = profile->nodes[node].parent;
        }
    }
    return sums[0] + profile->nodes[PROFILE_ROOT].weight;
}

/* Adds the costs in PROFILE to FUNCTIONS, and returns the weight of the whole. */
static double add_costs(GHashTable *functions, const Profile *profile, Side side) {
    Function left_out = {0};
    g_autofree Function **of_frame = g_new0(Function *, profile->frame_count + 1);
    for (uint32_t i = 0; i < profile->frame_count; i++) {
        const Frame *frame = &profile->frames[i];
        of_frame[i] = frame->kind == FRAME_PROCESS ? &left_out : function_named(functions, frame->name);
    }
    return visit_calls(profile, of_frame, side);
}

static int compare_functions(const void *a, const void *b) {
    const Function *first = *(Function *const *)a, *second = *(Function *const *)b;
    if (first->rank != second->rank)
        return first->rank > second->rank ? -1 : 1;
    if (first->tie_break != second->tie_break)
        return first->tie_break > second->tie_break ? -1 : 1;
    return strcmp(first->name, second->name);
}

/* The functions that cost anything. Borrows them. */
static GPtrArray *costly_functions(GHashTable *functions) {
    GPtrArray *rows = g_ptr_array_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, functions);
    for (Function *function; g_hash_table_iter_next(&iterator, NULL, (void **)&function);)
        if (function->costs[NOW].total > 0 || function->costs[BASE].total > 0)
            g_ptr_array_add(rows, function);
    return rows;
}

/* Sorts ROWS, and starts a table with their names. */
static Table *ranked_table(GPtrArray *rows) {
    g_ptr_array_sort(rows, compare_functions);
    Table *table = table_new();
    Column *names = table_set(table, "function", column_new(COLUMN_TEXTS, UNIT_NONE));
    for (guint i = 0; i < rows->len; i++)
        column_add_text(names, ((Function *)rows->pdata[i])->name);
    return table;
}

static Column *add_numbers(Table *table, const char *name, Unit unit) {
    return table_set(table, name, column_new(COLUMN_NUMBERS, unit));
}

Table *profile_functions(const Profile *profile) {
    g_autoptr(GHashTable) functions = functions_new();
    double whole = add_costs(functions, profile, NOW);
    bool has_samples = false;
    g_autoptr(GPtrArray) rows = costly_functions(functions);
    for (guint i = 0; i < rows->len; i++) {
        Function *function = rows->pdata[i];
        has_samples |= function->costs[NOW].samples > 0;
        function->rank = function->costs[NOW].self;
        function->tie_break = function->costs[NOW].total;
    }

    Table *table = ranked_table(rows);
    Column *self = add_numbers(table, "self", UNIT_PERCENT);
    Column *total = add_numbers(table, "total", UNIT_PERCENT);
    Column *self_weight = add_numbers(table, "self_weight", profile->unit);
    Column *total_weight = add_numbers(table, "total_weight", profile->unit);
    Column *samples = has_samples ? add_numbers(table, "samples", UNIT_NONE) : NULL;
    for (guint i = 0; i < rows->len; i++) {
        Cost cost = ((Function *)rows->pdata[i])->costs[NOW];
        column_add_number(self, cost.self / whole);
        column_add_number(total, cost.total / whole);
        column_add_number(self_weight, cost.self * profile->factor);
        column_add_number(total_weight, cost.total * profile->factor);
        if (samples)
            column_add_number(samples, cost.samples);
    }
    return table;
}

/* How far a share moved, for ranking. With an empty profile on one side, all rank alike. */
static double distance(double before, double after) {
    return isnan(after - before) ? 0 : fabs(after - before);
}

Table *profile_changes(const Profile *now, const Profile *base, bool absolute) {
    g_autoptr(GHashTable) functions = functions_new();
    double whole_now = add_costs(functions, now, NOW);
    double whole_base = add_costs(functions, base, BASE);
    if (absolute) {
        whole_now = 1 / now->factor;
        whole_base = 1 / base->factor;
    }
    Unit unit = absolute ? now->unit : UNIT_PERCENT;
    g_autoptr(GPtrArray) rows = costly_functions(functions);
    for (guint i = 0; i < rows->len; i++) {
        Function *function = rows->pdata[i];
        const Cost *costs = function->costs;
        function->rank = distance(costs[BASE].self / whole_base, costs[NOW].self / whole_now);
        function->tie_break = distance(costs[BASE].total / whole_base, costs[NOW].total / whole_now);
    }

    Table *table = ranked_table(rows);
    Column *before = add_numbers(table, "before", unit);
    Column *after = add_numbers(table, "after", unit);
    Column *change = add_numbers(table, "change", unit);
    Column *total_before = add_numbers(table, "total_before", unit);
    Column *total_after = add_numbers(table, "total_after", unit);
    for (guint i = 0; i < rows->len; i++) {
        const Cost *costs = ((Function *)rows->pdata[i])->costs;
        column_add_number(before, costs[BASE].self / whole_base);
        column_add_number(after, costs[NOW].self / whole_now);
        column_add_number(change, costs[NOW].self / whole_now - costs[BASE].self / whole_base);
        column_add_number(total_before, costs[BASE].total / whole_base);
        column_add_number(total_after, costs[NOW].total / whole_now);
    }
    return table;
}

Table *profile_rows_with(const Table *table, const char *column) {
    const Column *numbers = table_find(table, column, NULL);
    g_autofree guint32 *rows = g_new(guint32, numbers->length + 1);
    size_t count = 0;
    for (guint32 row = 0; row < numbers->length; row++)
        if (column_number(numbers, row) != 0)
            rows[count++] = row;
    return table_pick(table, rows, count);
}
