/* The files of callgrind, and of cachegrind, whose format is a subset of it: a row a function. The format is
 * specified in chapter 3 of Valgrind's technical documentation. */
#include "base/text.h"
#include "model/table.h"
#include "readers/reader.h"
#include "readers/simulation.h"

enum { MOST_EVENTS = 32 };

typedef struct {
    char *name;
    double calls, inclusive; /* inclusive: of the first event, with all that it calls */
    double self[MOST_EVENTS];
} Function;

typedef struct {
    GPtrArray *events;     /* their names */
    size_t positions;      /* the fields before the counts on a line */
    GPtrArray *functions;  /* owns them */
    GHashTable *by_name;   /* to Function */
    GHashTable *by_number; /* from "(12)" to the name that it stands for */
    Function *current, *callee;
    bool recursing; /* the current function is an inner level, which the outer one's inclusive cost covers */
    bool in_call;   /* the next counts are the cost of a call */
    bool has_calls, has_end;
} Costs;

static void function_free(void *data) {
    g_free(((Function *)data)->name);
    g_free(data);
}

static void costs_clear(Costs *costs) {
    g_ptr_array_unref(costs->events);
    g_ptr_array_unref(costs->functions);
    g_hash_table_unref(costs->by_name);
    g_hash_table_unref(costs->by_number);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Costs, costs_clear)

/* "(12) name" defines a number, and "(12)" alone uses it. NULL if it was never defined. */
static const char *expand_name(Costs *costs, const char *text) {
    const char *close = text[0] == '(' && g_ascii_isdigit(text[1]) ? strchr(text, ')') : NULL;
    if (!close)
        return text;
    g_autofree char *number = g_strndup(text, close - text);
    if (close[1] == ' ' && close[2])
        g_hash_table_insert(costs->by_number, g_strdup(number), g_strdup(close + 2));
    return g_hash_table_lookup(costs->by_number, number);
}

/* The levels of a recursion are written f, f'2 and so on, and are one function here. */
static Function *function_named(Costs *costs, const char *text, bool *recursing) {
    const char *full = expand_name(costs, text);
    if (!full)
        return NULL;
    const char *mark = strrchr(full, '\'');
    *recursing = mark && g_ascii_string_to_unsigned(mark + 1, 10, 0, G_MAXINT, NULL, NULL);
    g_autofree char *name = g_strndup(full, *recursing ? (size_t)(mark - full) : strlen(full));
    Function *function = g_hash_table_lookup(costs->by_name, name);
    if (!function) {
        function = g_new0(Function, 1);
        function->name = g_steal_pointer(&name);
        g_ptr_array_add(costs->functions, function);
        g_hash_table_insert(costs->by_name, function->name, function);
    }
    return function;
}

static bool add_counts(Costs *costs, char *text) {
    bool in_call = costs->in_call;
    costs->in_call = false;
    double counts[MOST_EVENTS] = {0};
    char *rest, *word = strtok_r(text, " \t", &rest);
    for (size_t i = 0; word; i++, word = strtok_r(NULL, " \t", &rest)) {
        if (i < costs->positions || g_str_equal(word, "."))
            continue;
        if (i - costs->positions >= costs->events->len)
            return false;
        counts[i - costs->positions] = (double)g_ascii_strtoll(word, &word, 10);
        if (*word)
            return false;
    }
    if (!costs->current)
        return false;
    if (!costs->recursing)
        costs->current->inclusive += counts[0];
    for (size_t i = 0; !in_call && i < costs->events->len; i++)
        costs->current->self[i] += counts[i];
    return true;
}

static bool set_events(Costs *costs, char *text) {
    g_ptr_array_set_size(costs->events, 0);
    char *rest, *word = strtok_r(text, " \t", &rest);
    for (; word && costs->events->len < MOST_EVENTS; word = strtok_r(NULL, " \t", &rest))
        g_ptr_array_add(costs->events, simulation_event_name(word));
    return !word;
}

static char *after(char *text, const char *prefix) {
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : NULL;
}

static bool read_line(Costs *costs, char *text) {
    char *rest;
    if (*text && strchr("0123456789+-*", *text))
        return add_counts(costs, text);
    if ((rest = after(text, "fn=")))
        return (costs->current = function_named(costs, rest, &costs->recursing)) != NULL;
    if ((rest = after(text, "cfn=")))
        return (costs->callee = function_named(costs, rest, &(bool){0})) != NULL;
    if ((rest = after(text, "jfn=")))
        return expand_name(costs, rest) != NULL;
    if ((rest = after(text, "events:")))
        return set_events(costs, rest);
    if ((rest = after(text, "positions:")))
        costs->positions =
            (strstr(rest, "instr") != NULL) + (strstr(rest, "bb") != NULL) + (strstr(rest, "line") != NULL);
    if ((rest = after(text, "calls=")) && costs->callee) {
        costs->callee->calls += (double)g_ascii_strtoull(rest, NULL, 10);
        costs->in_call = costs->has_calls = true;
    }
    costs->has_end |= after(text, "totals:") || (after(text, "summary:") && costs->current);
    return !*text || *text == '#' || strpbrk(text, "=:");
}

static int by_cost(const void *a, const void *b) {
    const Function *left = *(Function *const *)a, *right = *(Function *const *)b;
    int order = (left->self[0] < right->self[0]) - (left->self[0] > right->self[0]);
    return order ?: strcmp(left->name, right->name);
}

static void set_counts(Value *record, const Costs *costs, const double *counts) {
    for (size_t i = 0; i < costs->events->len; i++)
        value_set(record, costs->events->pdata[i], value_number(counts[i], UNIT_NONE));
    simulation_derive(record);
}

static Value *costs_table(Costs *costs) {
    g_ptr_array_sort(costs->functions, by_cost);
    double sums[MOST_EVENTS] = {0};
    for (size_t i = 0; i < costs->functions->len; i++)
        for (size_t event = 0; event < costs->events->len; event++)
            sums[event] += ((Function *)costs->functions->pdata[i])->self[event];
    Value *value = value_table(table_new());
    for (size_t i = 0; i < costs->functions->len; i++) {
        const Function *function = costs->functions->pdata[i];
        g_autoptr(Value) row = value_record();
        value_set(row, TABLE_LABEL, value_text(function->name));
        value_set(row, "share", value_number(function->self[0] / sums[0], UNIT_PERCENT));
        if (costs->has_calls) {
            value_set(row, "inclusive", value_number(function->inclusive, UNIT_NONE));
            value_set(row, "calls", value_number(function->calls, UNIT_NONE));
        }
        set_counts(row, costs, function->self);
        table_add_row(value->table, row);
    }
    Value *total = value_record();
    set_counts(total, costs, sums);
    value_set(value, "total", total);
    return value;
}

static bool is_file(const char *head) {
    return strstr(head, "events: ") && text_matches("^events: .+\\n(?s).*^fn=", head);
}

static Value *read_costs(Input *input, const Value *options, GError **error) {
    (void)options;
    const char *head = input_head(input);
    if (!is_file(head))
        return simulation_read_summary(input, error);
    bool must_end = strstr(head, "creator: callgrind") || strstr(head, "desc: I1 cache");
    g_auto(Costs)
        costs = {g_ptr_array_new_with_free_func(g_free), 1, g_ptr_array_new_with_free_func(function_free),
                 .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                 .by_number = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    for (Slice line; input_line(input, &line);) {
        g_autofree char *text = g_strdup(line.start);
        if (!read_line(&costs, text) && costs.events->len)
            input_reject(input, line);
    }
    if (must_end && !costs.has_end) {
        fail(error, "%s is cut short: it lacks the totals with which valgrind ends it", input->name);
        return NULL;
    }
    return costs_table(&costs);
}

static bool recognise_cachegrind(const char *head) {
    return is_file(head) || simulation_has_summary(head);
}

static bool recognise_callgrind(const char *head) {
    return (strstr(head, "\ncalls=") || strstr(head, "callgrind") || strstr(head, "== Collected : ")) &&
           recognise_cachegrind(head);
}

static const char *const shown[] = {TABLE_LABEL,    "share",         "inclusive", "calls",
                                    "instructions", "data_refs",     "d1_misses", "d1_miss_rate",
                                    "lld_misses",   "branch_misses", NULL};
static const char caption[] = "Simulated counts.";
static const char note[] =
    "These counts are simulated by valgrind, on a simple model of caches and branches. They "
    "repeat from run to run, and are not what this processor did.";

const Reader reader_cachegrind = {"cachegrind", "cachegrind's file, or its summary", recognise_cachegrind,
                                  read_costs, .view = {caption, shown, 10, note}};
const Reader reader_callgrind = {"callgrind", "callgrind's file, or its summary", recognise_callgrind,
                                 read_costs, .view = {caption, shown, 10, note}};
